double lib_triple(double x);
double lib_add(double x, double y);
