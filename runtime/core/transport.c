/* spatialDistribution(), MLS 3.7.4.2. The profile is kept in coordinates that move with the medium, position - x, so
 * transport changes no point: points enter at one end of a double-ended queue and leave at the other. */
#include "runtime/core/private.h"

typedef struct {
    double position, value;
} Point;

struct SimProfile {
    Point *points;
    int32_t first, count, capacity;
    double x; /* when last recorded */
};

/* Leaves room for one more point at each end. */
static void make_room(SimInstance *s, SimProfile *profile, int32_t count) {
    if (profile->first > 0 && profile->first + count < profile->capacity) return;
    if (profile->capacity < 2 * count + 2) {
        profile->points = sim_reallocate(s, profile->points, 3 * (size_t)count + 1024, sizeof(Point));
        profile->capacity = 3 * count + 1024;
    }
    int32_t first = (profile->capacity - count) / 2;
    memmove(profile->points + first, profile->points + profile->first, profile->count * sizeof(Point));
    profile->first = first;
}

static SimProfile *emptied_profile(SimInstance *s, int32_t transport, int32_t count) {
    if (!s->profiles) s->profiles = SIM_NEW(s, SimProfile, s->model->transports.count);
    SimProfile *profile = &s->profiles[transport];
    profile->first = profile->count = 0;
    make_room(s, profile, count);
    profile->count = count;
    return profile;
}

void sim_reset_transports(SimInstance *s) {
    const int32_t *indices = s->model->indices.rows;
    for (int32_t i = 0; i < s->model->transports.count; i++) {
        const SimTransport *row = &s->model->transports.rows[i];
        int32_t count = row->points.count;
        SimProfile *profile = emptied_profile(s, i, count);
        bool is_valid = count >= 2 && row->values.count == count;
        double position = 0;
        for (int32_t j = 0; is_valid && j < count; j++) {
            double previous = position;
            position = sim_read(s->v, indices[row->points.first + j]);
            is_valid = j == 0 ? position == 0 : position >= previous;
            profile->points[profile->first + j] =
                (Point){position - sim_read(s->v, row->x), sim_read(s->v, indices[row->values.first + j])};
        }
        if (is_valid && position == 1) continue;
        sim_fail(s, SIM_GIVE_UP, row->site,
                 "the initial points of spatialDistribution() must ascend from 0 to 1, with one value for each");
    }
}

static double between(Point a, Point b, double position) {
    if (a.position == b.position) return a.value;
    return a.value + (b.value - a.value) * ((position - a.position) / (b.position - a.position));
}

/* Beyond the recorded points lies what has entered since, up to `inlet`. */
static double value_at(const SimProfile *profile, double position, Point inlet) {
    const Point *points = profile->points + profile->first;
    int32_t low = 0, high = profile->count - 1;
    if (position <= points[low].position) {
        return inlet.position < position ? between(inlet, points[low], position) : points[low].value;
    }
    if (position >= points[high].position) {
        return inlet.position > position ? between(points[high], inlet, position) : points[high].value;
    }
    while (high - low > 1) {
        int32_t middle = low + (high - low) / 2;
        *(points[middle].position <= position ? &low : &high) = middle;
    }
    return between(points[low], points[high], position);
}

double sim_transport(SimInstance *s, int transport, int output, double in0, double in1, double x, double is_forward) {
    if ((output == 0) == (is_forward != 0)) return output == 0 ? in0 : in1;
    return value_at(&s->profiles[transport], output - x, output == 0 ? (Point){1 - x, in1} : (Point){-x, in0});
}

/* `outwards` is -1 for the end at position 0, and 1 for the other. */
static Point *end_of(const SimProfile *profile, int outwards) {
    return profile->points + profile->first + (outwards < 0 ? 0 : profile->count - 1);
}

/* Cuts off what has left through one end. */
static void trim(SimProfile *profile, int outwards, double position) {
    Point *end = end_of(profile, outwards);
    for (; profile->count > 1 && (end[-outwards].position - position) * outwards > 0; end -= outwards) {
        profile->count--;
        if (outwards < 0) profile->first++;
    }
    if ((end->position - position) * outwards <= 0) return;
    *end = (Point){position, profile->count > 1 ? between(end[-outwards], *end, position) : end->value};
}

static void feed(SimInstance *s, SimProfile *profile, int outwards, Point point) {
    make_room(s, profile, profile->count);
    Point *end = end_of(profile, outwards);
    bool is_standing = end->position == point.position;
    if (is_standing && end->value == point.value) return;
    /* Two points at one position are a jump; a third replaces the outer one. */
    bool is_level = profile->count > 1 && end->value == point.value && end[-outwards].value == point.value;
    if (is_level || (is_standing && profile->count > 1 && end[-outwards].position == point.position)) {
        *end = point;
        return;
    }
    end[outwards] = point;
    profile->count++;
    if (outwards < 0) profile->first--;
}

void sim_record_transports(SimInstance *s) {
    for (int32_t i = 0; i < s->model->transports.count; i++) {
        const SimTransport *row = &s->model->transports.rows[i];
        SimProfile *profile = &s->profiles[i];
        double x = sim_read(s->v, row->x);
        bool is_forward = sim_read(s->v, row->is_forward) != 0;
        Point inlet = is_forward ? (Point){-x, sim_read(s->v, row->in0)} : (Point){1 - x, sim_read(s->v, row->in1)};
        int inlet_side = is_forward ? -1 : 1;
        trim(profile, inlet_side, inlet.position);
        feed(s, profile, inlet_side, inlet);
        profile->x = x;
    }
}

void sim_drain_transports(SimInstance *s) {
    for (int32_t i = 0; i < s->model->transports.count; i++) {
        trim(&s->profiles[i], -1, -s->profiles[i].x);
        trim(&s->profiles[i], 1, 1 - s->profiles[i].x);
    }
}

void sim_archive_transports(SimInstance *s, SimArchive *archive) {
    for (int32_t i = 0; i < s->model->transports.count; i++) {
        SimProfile *profile = s->profiles ? &s->profiles[i] : NULL;
        int32_t count = sim_archive_count(s, archive, profile ? profile->count : 0, sizeof(Point));
        if (archive->from) profile = emptied_profile(s, i, count);
        if (profile && count > 0) sim_archive(s, archive, profile->points + profile->first, count * sizeof(Point));
        sim_archive(s, archive, profile ? &profile->x : &(double){0}, sizeof(double));
    }
}
