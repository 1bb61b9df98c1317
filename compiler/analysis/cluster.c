/* Open MPI, loaded only under mpirun. Its handles are the addresses of objects that the library exports. */
#include "compiler/analysis/cluster.h"

#include "compiler/analysis/loaded.h"

static const SharedLibrary open_mpi = {"libmpi.so.40", "libopenmpi3"};

typedef int InitThread(int *argc, char ***argv, int required, int *provided);
typedef int CommQuery(void *communicator, int *answer);
typedef int Reduce(const void *sent, void *received, int count, void *type, void *operation, int root,
                   void *communicator);
typedef int Finalize(void);

enum { THREAD_FUNNELED = 1, CHUNK_SIZE = 1 << 24 };

static void *world(void) {
    return loaded_object(open_mpi, "ompi_mpi_comm_world");
}

bool cluster_join(Cluster *cluster) {
    *cluster = (Cluster){.size = 1};
    if (!getenv("OMPI_COMM_WORLD_SIZE")) return true;
    InitThread *init_thread = (InitThread *)loaded_function(open_mpi, "MPI_Init_thread");
    if (!init_thread) return false;
    int provided = 0;
    init_thread(NULL, NULL, THREAD_FUNNELED, &provided);
    ((CommQuery *)loaded_function(open_mpi, "MPI_Comm_rank"))(world(), &cluster->rank);
    ((CommQuery *)loaded_function(open_mpi, "MPI_Comm_size"))(world(), &cluster->size);
    cluster->is_joined = true;
    return true;
}

void cluster_merge(const Cluster *cluster, void *bytes, size_t size) {
    if (!cluster->is_joined) return;
    Reduce *reduce = (Reduce *)loaded_function(open_mpi, "MPI_Reduce");
    const void *in_place = (const void *)1; /* NOLINT(performance-no-int-to-ptr): MPI_IN_PLACE */
    for (size_t done = 0; done < size; done += CHUNK_SIZE) {
        char *chunk = (char *)bytes + done;
        reduce(cluster->rank == 0 ? in_place : chunk, cluster->rank == 0 ? chunk : NULL,
               size - done < CHUNK_SIZE ? (int)(size - done) : CHUNK_SIZE, loaded_object(open_mpi, "ompi_mpi_byte"),
               loaded_object(open_mpi, "ompi_mpi_op_bor"), 0, world());
    }
}

void cluster_leave(const Cluster *cluster) {
    if (cluster->is_joined) ((Finalize *)loaded_function(open_mpi, "MPI_Finalize"))();
}
