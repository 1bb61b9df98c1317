/* What code compiled by TinyCC for x86-64 may call, and would find in libtcc1.a. Compiled by libtcc when needed. */
typedef unsigned long Unsigned;
static const long double HALF_RANGE = 0x1p63L;

long double __floatundixf(Unsigned x) {
    return (long)x >= 0 ? (long double)(long)x : (long double)(long)x + HALF_RANGE + HALF_RANGE;
}

double __floatundidf(Unsigned x) {
    return __floatundixf(x);
}

float __floatundisf(Unsigned x) {
    return __floatundixf(x);
}

Unsigned __fixunsdfdi(double x) {
    return x < HALF_RANGE ? (long)x : (Unsigned)(long)(x - 0x1p63) + (1UL << 63);
}

Unsigned __fixunssfdi(float x) {
    return __fixunsdfdi(x);
}

/* System V ABI for AMD64, section 3.5.7. */
typedef struct {
    unsigned general_offset, floating_offset;
    char *overflow_area, *register_area;
} ArgumentList;

enum { IN_GENERAL_REGISTERS, IN_FLOATING_REGISTER, GENERAL_END = 48, FLOATING_END = 176, FLOATING_SIZE = 16 };

void *__va_arg(__builtin_va_list arguments, int kind, int size, int alignment) {
    ArgumentList *list = (ArgumentList *)arguments;
    size = (size + 7) & ~7;
    if (kind == IN_GENERAL_REGISTERS && list->general_offset + size <= GENERAL_END)
        return list->register_area + (list->general_offset += size) - size;
    if (kind == IN_FLOATING_REGISTER && list->floating_offset < FLOATING_END)
        return list->register_area + (list->floating_offset += FLOATING_SIZE) - FLOATING_SIZE;
    char *argument = alignment > 8 ? (char *)(((Unsigned)list->overflow_area + 15) & ~15UL) : list->overflow_area;
    list->overflow_area = argument + size;
    return argument;
}
