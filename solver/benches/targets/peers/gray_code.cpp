// gray_code RUNS FILE: the fewest presses, by visiting every solution in Gray-code order with one
// XOR and one popcount a word. FILE has a line of digits for one solution, then one for each quiet
// pattern. Prints the seconds and the count. WORDS is set when compiling, so that loops unroll.
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <string>
#include <vector>

#include "timing.h"

struct alignas(64) Presses {
    uint64_t words[WORDS];
};

static uint64_t fewest(Presses presses, const Presses *quiet, size_t nullity) {
    uint64_t best = UINT64_MAX, last = uint64_t(1) << (nullity - 1);
    for (uint64_t step = 1; step <= 2 * last; step++) {
        const Presses &pattern = quiet[__builtin_ctzll(step | last)];
        uint64_t count = 0;
        for (int i = 0; i < WORDS; i++) {
            presses.words[i] ^= pattern.words[i];
            count += __builtin_popcountll(presses.words[i]);
        }
        best = std::min(best, count);
    }
    return best;
}

int main(int argc, char **argv) {
    if (argc != 3) return 2;
    std::ifstream file(argv[2]);
    std::vector<Presses> lines;
    for (std::string line; std::getline(file, line);) {
        Presses presses{};
        for (size_t cell = 0; cell < line.size(); cell++)
            presses.words[cell / 64] |= uint64_t(line[cell] == '1') << cell % 64;
        lines.push_back(presses);
    }
    if (lines.size() < 2) return 1;
    uint64_t count = 0;
    double seconds =
        best_of(atoi(argv[1]), [&] { count = fewest(lines[0], &lines[1], lines.size() - 1); });
    printf("%.9f %llu\n", seconds, (unsigned long long)count);
}
