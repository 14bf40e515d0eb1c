#include "support/suite.h"
#include "trace/pacer.h"

/* The mean time of a frame, given made-up times for each way. */
static double mean_time(Pacer *pacer, double alone, double shared) {
    double total = 0;
    bool share = !pacer->alone;
    for (int frame = 0; frame < 2000; frame++) {
        total += share ? shared : alone;
        share = pacer_should_share(pacer, share ? shared : alone);
    }
    return total / 2000;
}

START_TEST(the_pacer_follows_whichever_way_is_faster) {
    Pacer pacer = {0};
    ck_assert_double_lt(mean_time(&pacer, 1e-3, 2e-3), 1.08e-3);
    ck_assert_double_lt(mean_time(&pacer, 2e-3, 1e-3), 1.08e-3);
    ck_assert_double_lt(mean_time(&(Pacer){0}, 1e-4, 2e-4), 1.08e-4);
}
END_TEST

SUITE(pacer, the_pacer_follows_whichever_way_is_faster)
