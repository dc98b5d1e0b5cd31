// chase_m4ri RUNS N BOARD PRESSES: light chasing on packed rows, then M4RI on the N x N system.
// Both files are rows of bits, leftmost in the high bit. Prints the seconds and the nullity.
#include <m4ri/m4ri.h>

#include <cstdio>
#include <cstdlib>
#include <memory>
#include <vector>

#include "timing.h"

using Words = std::vector<word>;
static size_t n, stride;

// next ^= each light of `row` moved to both neighbours, and kept in place if `centre` is all ones.
// `row` and `next` have a zero word at each end.
static void spread(word *__restrict next, const word *__restrict row, word centre) {
    for (size_t i = 1; i <= stride; i++)
        next[i] ^= (row[i] & centre) ^ (row[i] << 1 | row[i - 1] >> 63) ^
                   (row[i] >> 1 | row[i + 1] << 63);
    next[stride] &= ~word(0) >> (stride * 64 - n);
}

// Chases from the top row `row`, and returns the lights left in the bottom row.
static Words chase(Words row, const word *board, word *presses) {
    Words above(stride + 2);
    for (size_t y = 0; y < n; y++) {
        if (presses) std::copy_n(&row[1], stride, presses + y * stride);
        if (board)
            for (size_t i = 0; i < stride; i++) above[i + 1] ^= board[y * stride + i];
        spread(above.data(), row.data(), ~word(0));
        row.swap(above);
    }
    return row;
}

static bool bit(const Words &row, size_t x) { return row[1 + x / 64] >> x % 64 & 1; }

static size_t solve(const word *board, word *presses, bool pluq) {
    Words top(stride + 2), before(stride + 2);
    Words bottom = chase(top, board, nullptr);

    // One chase gives the first row of the symmetric matrix, and a recurrence the others.
    mzd_t *system = mzd_init(n, n + 1);
    top[1] = 1;
    Words row = chase(top, nullptr, nullptr);
    for (size_t y = 0; y < n; y++) {
        std::copy_n(&row[1], stride, mzd_row(system, y));
        mzd_write_bit(system, y, n, bit(bottom, y));
        spread(before.data(), row.data(), 0);
        row.swap(before);
    }

    // Forward elimination only, then back substitution.
    size_t rank = pluq ? mzd_echelonize_pluq(system, 0) : mzd_echelonize_m4ri(system, 0, 0);
    top[1] = 0;
    for (size_t y = rank; y-- > 0;) {
        const word *equation = mzd_row(system, y);
        word sum = mzd_read_bit(system, y, n);
        for (size_t i = 0; i < stride; i++) sum ^= equation[i] & top[i + 1];
        size_t lead = 0;
        while (!equation[lead]) lead++;
        if (__builtin_parityll(sum)) top[lead + 1] |= equation[lead] & -equation[lead];
    }
    mzd_free(system);
    chase(top, board, presses);
    return n - rank;
}

// Between the files' order of bits and M4RI's.
static void mirror_bytes(word *words, size_t count) {
    for (size_t i = 0; i < count; i++) words[i] = __builtin_bswap64(m4ri_swap_bits(words[i]));
}

int main(int argc, char **argv) {
    if (argc != 5) return 2;
    n = atol(argv[2]);
    stride = (n + 63) / 64;
    size_t bytes = (n + 7) / 8, nullity = 0;
    FILE *in = fopen(argv[3], "rb"), *out = fopen(argv[4], "wb");
    if (!in || !out) return 1;
    Words board(stride * n);
    for (size_t y = 0; y < n; y++)
        if (fread(&board[y * stride], bytes, 1, in) != 1) return 1;
    mirror_bytes(board.data(), board.size());

    std::unique_ptr<word[]> presses;
    // Which of M4RI's two eliminations is faster depends on the size, so they take turns.
    bool pluq = false;
    double seconds = best_of(2 * atoi(argv[1]), [&] {
        presses.reset(new word[stride * n]);
        pluq = !pluq;
        nullity = solve(board.data(), presses.get(), pluq);
    });

    mirror_bytes(presses.get(), board.size());
    for (size_t y = 0; y < n; y++) fwrite(&presses[y * stride], bytes, 1, out);
    printf("%.9f %zu\n", seconds, nullity);
    return fclose(out);
}
