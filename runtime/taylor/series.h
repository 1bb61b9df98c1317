/* The rows of a model's `series` table: the derivatives of its states, as operations on truncated power series in time.
 * Row 0 is the number zero, and the states follow in their order. `left`, `right` and `third` are earlier rows unless
 * noted, and 0 where unused. */
#ifndef SIMCC_TAYLOR_SERIES_H
#define SIMCC_TAYLOR_SERIES_H

typedef enum {
    /* Values, which hold throughout a step. They read the value that a row has at the step's start. */
    SIM_VALUE_NUMBER,
    SIM_VALUE_PLACE, /* `left` is a SimReference */
    SIM_VALUE_ADD,
    SIM_VALUE_MULTIPLY,
    SIM_VALUE_DIVIDE,
    SIM_VALUE_POWER,
    SIM_VALUE_LESS,
    SIM_VALUE_EQUAL,
    SIM_VALUE_CHOOSE, /* third ? left : right */
    SIM_VALUE_ABS,
    SIM_VALUE_SIGN,
    SIM_VALUE_SQRT,
    SIM_VALUE_SIN,
    SIM_VALUE_COS,
    SIM_VALUE_TAN,
    SIM_VALUE_ASIN,
    SIM_VALUE_ACOS,
    SIM_VALUE_ATAN,
    SIM_VALUE_ATAN2,
    SIM_VALUE_SINH,
    SIM_VALUE_COSH,
    SIM_VALUE_TANH,
    SIM_VALUE_EXP,
    SIM_VALUE_LOG,
    SIM_VALUE_LOG10,
    SIM_VALUE_FLOOR,
    SIM_VALUE_TRUNCATE,
    SIM_VALUE_MIN,
    SIM_VALUE_MAX,
    /* Series that are given. */
    SIM_SERIES_STATE, /* its derivative is the row `right` times the value `third`; both may be later rows */
    SIM_SERIES_TIME,
    SIM_SERIES_INPUT, /* `left` is its place; it is linear within a step */
    /* Series that are computed, order by order. */
    SIM_SERIES_ADD, /* left + right * the value `third` */
    SIM_SERIES_MULTIPLY,
    SIM_SERIES_SQUARE,
    SIM_SERIES_DIVIDE,
    SIM_SERIES_POWER, /* left to the value `right`; starts from the value `third` */
    SIM_SERIES_CHAIN, /* the integral of `right`, which may be a later row, by `left`; starts from the value `third` */
    SIM_SERIES_CHOOSE /* the value `third` ? left : right */
} SimSeriesOperation;

#endif
