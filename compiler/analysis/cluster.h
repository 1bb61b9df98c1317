/* The ranks that mpirun has started, each a whole simcc with the same command line. */
#ifndef SIMCC_ANALYSIS_CLUSTER_H
#define SIMCC_ANALYSIS_CLUSTER_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    int rank, size;
    bool is_joined;
} Cluster;

/* Without mpirun it is rank 0 of 1, and Open MPI is not loaded. False after printing why not. */
bool cluster_join(Cluster *cluster);
/* Leaves on rank 0 the bitwise or of all ranks' bytes. An error ends all ranks, as is MPI's default. */
void cluster_merge(const Cluster *cluster, void *bytes, size_t size);
void cluster_leave(const Cluster *cluster);

#endif
