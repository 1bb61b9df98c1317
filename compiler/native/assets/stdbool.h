/* For external code under libtcc, which has no headers of its own on the machine. */
#define bool _Bool
#define true 1
#define false 0
#define __bool_true_false_are_defined 1
