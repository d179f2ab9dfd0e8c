// HDU 5336, "XYZ and Drops", in C++98.
//
// A small drop is sent straight to the next standing waterdrop in its row or column, and waits in a
// wheel of seconds until it gets there. If that waterdrop has gone by then, the drop is sent on.
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace {

const int MAX_SIDE = 100;
const int MAX_WATERDROPS = 100;
const int MAX_SECONDS = 10000;
const int CRACKING_SIZE = 5;
const int WIDTH = MAX_SIDE + 2;
const int WHEEL = 128;  // Longer than any flight.
const int STEPS[4] = {1, -1, WIDTH, -WIDTH};
const int STANDING = -1;

char input[1 << 16];
std::size_t inputAt = 0, inputEnd = 0;
int line = 1;

inline int peek() {
    if (inputAt == inputEnd) {
        inputAt = 0;
        inputEnd = std::fread(input, 1, sizeof input, stdin);
        if (inputEnd == 0) return EOF;
    }
    return static_cast<unsigned char>(input[inputAt]);
}

inline bool atEnd() {
    int next;
    for (; (next = peek()) != EOF && next <= ' '; ++inputAt) line += next == '\n';
    return next == EOF;
}

void refuse(const char* what, const char* problem) {
    std::fprintf(stderr, "drops: line %d: %s %s\n", line, what, problem);
    std::exit(2);
}

inline int readNumber(const char* what, int low, int high) {
    if (atEnd()) refuse(what, "is missing");
    int value = 0, next;
    for (; (next = peek()) >= '0' && next <= '9' && value <= high; ++inputAt) value = value * 10 + (next - '0');
    if (next > ' ' || value < low || value > high) refuse(what, "is not a number within the judge's limits");
    return value;
}

// Waterdrops count from 1, and the start comes after them.
struct Waterdrop {
    int row, col, size, crackedAt;
} waterdrops[MAX_WATERDROPS + 2];

// Drop 4 * i + h left waterdrop i with heading h. Drop 0 ends a list.
struct Drop {
    int target, nextInSecond;
} drops[4 * (MAX_WATERDROPS + 2)];

unsigned char standingAt[WIDTH * WIDTH];
int wheel[WHEEL];
int rows, cols, flying;

inline unsigned char& cellOf(int index) { return standingAt[waterdrops[index].row * WIDTH + waterdrops[index].col]; }

inline void send(int drop, int from, int now) {
    const Waterdrop& at = waterdrops[from];
    const int room[4] = {cols - at.col, at.col - 1, rows - at.row, at.row - 1};
    const unsigned char* cell = &cellOf(from);
    for (int distance = 1; distance <= room[drop & 3]; ++distance) {
        cell += STEPS[drop & 3];
        if (*cell != 0) {
            int& second = wheel[(now + distance) % WHEEL];
            drops[drop].target = *cell;
            drops[drop].nextInSecond = second;
            second = drop;
            ++flying;
            return;
        }
    }
}

inline void crack(int index, int now) {
    waterdrops[index].crackedAt = now;
    cellOf(index) = 0;
    for (int heading = 0; heading < 4; ++heading) send(4 * index + heading, index, now);
}

void react(int start, int seconds) {
    std::memset(wheel, 0, sizeof wheel);
    flying = 0;
    crack(start, 0);
    for (int now = 1; now <= seconds && flying > 0; ++now) {
        for (int& second = wheel[now % WHEEL]; second != 0; --flying) {
            const int drop = second, index = drops[drop].target;
            second = drops[drop].nextInSecond;
            Waterdrop& target = waterdrops[index];
            if (target.crackedAt == STANDING) {
                if (++target.size == CRACKING_SIZE) crack(index, now);
            } else if (target.crackedAt < now) {
                send(drop, index, now);
            }
        }
    }
}

void readPlace(int index) {
    waterdrops[index].row = readNumber("a row", 1, rows);
    waterdrops[index].col = readNumber("a column", 1, cols);
    waterdrops[index].crackedAt = STANDING;
}

void printFates(int count) {
    char text[MAX_WATERDROPS * sizeof "0 10000"];
    char* first = text + sizeof text;
    for (int index = count; index >= 1; --index) {
        const bool standing = waterdrops[index].crackedAt == STANDING;
        unsigned value = standing ? waterdrops[index].size : waterdrops[index].crackedAt;
        *--first = '\n';
        do *--first = static_cast<char>('0' + value % 10);
        while (value /= 10);
        *--first = ' ';
        *--first = standing ? '1' : '0';
    }
    std::fwrite(first, 1, text + sizeof text - first, stdout);
}

}  // namespace

int main() {
    while (!atEnd()) {
        rows = readNumber("the number of rows", 1, MAX_SIDE);
        cols = readNumber("the number of columns", 1, MAX_SIDE);
        const int count = readNumber("the number of waterdrops", 0, MAX_WATERDROPS);
        const int seconds = readNumber("the time T", 0, MAX_SECONDS);
        for (int index = 1; index <= count; ++index) {
            readPlace(index);
            if (cellOf(index) != 0) refuse("a cell", "is given twice");
            cellOf(index) = static_cast<unsigned char>(index);
            waterdrops[index].size = readNumber("a size", 1, CRACKING_SIZE - 1);
        }
        readPlace(count + 1);
        react(cellOf(count + 1) != 0 ? cellOf(count + 1) : count + 1, seconds);
        printFates(count);
        for (int index = 1; index <= count; ++index) cellOf(index) = 0;
    }
    return std::fflush(stdout) == 0 ? 0 : 2;
}
