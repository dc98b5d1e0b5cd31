// The clock that all peers share.
#pragma once

#include <algorithm>
#include <chrono>

// The shortest of `runs` runs, in seconds.
template <typename Work> double best_of(int runs, Work work) {
    using Clock = std::chrono::steady_clock;
    double best = 1e9;
    for (int run = 0; run < runs; run++) {
        auto start = Clock::now();
        work();
        best = std::min(best, std::chrono::duration<double>(Clock::now() - start).count());
    }
    return best;
}
