/* `simcc show diagram` for differential equations: stocks, flows and influences. */
#ifndef SIMCC_REPORT_STOCKS_H
#define SIMCC_REPORT_STOCKS_H

#include "compiler/flat/flat.h"
#include "compiler/report/graph.h"

/* A variable under der is a stock, and the terms of its rate are its flows. */
Graph stocks_graph(Arena *arena, const FlatModel *model);

#endif
