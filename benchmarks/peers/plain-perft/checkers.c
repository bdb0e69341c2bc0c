// Counts the move sequences of Checkers from the start, on a padded array. Usage: checkers DEPTH
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 10, EMPTY = 0, BLACK = 1, WHITE = 2, KING = 4, OFF = 8, MOST_MOVES = 128, MOST_JUMPS = 9 };
#define AT(file, rank) (((rank) + 1) * WIDTH + (file) + 1)

typedef struct { char cells[WIDTH * WIDTH]; } Board;
typedef struct { unsigned char from, to, jumps, taken[MOST_JUMPS]; } Move;
typedef struct { int count; Move moves[MOST_MOVES]; } List;

// Black's men use the first two, White's the last two, and kings all four.
static const int DIAGONALS[] = {WIDTH - 1, WIDTH + 1, -WIDTH - 1, -WIDTH + 1};
static int first_diagonal(int piece) { return piece == WHITE ? 2 : 0; }
static int last_diagonal(int piece) { return piece == BLACK ? 1 : 3; }

// Lists every way to finish `move`. A man on the far rank has no jump forward, so its move ends there.
static void add_jumps(Board *board, int piece, int foe, Move *move, int at, List *list) {
    int ended = 1;
    for (int i = first_diagonal(piece); i <= last_diagonal(piece); i++) {
        int over = at + DIAGONALS[i], to = over + DIAGONALS[i], victim = board->cells[over];
        if (!(victim & foe) || board->cells[to] != EMPTY) continue;
        ended = 0;
        board->cells[over] = EMPTY;
        move->taken[move->jumps++] = over;
        add_jumps(board, piece, foe, move, to, list);
        move->jumps--;
        board->cells[over] = victim;
    }
    if (ended && move->jumps) {
        move->to = at;
        list->moves[list->count++] = *move;
    }
}

// One pass over the dark squares. Steps are listed until the first capture is found, which cancels them.
static void list_moves(Board *board, int me, List *list) {
    int foe = BLACK + WHITE - me, must_capture = 0;
    list->count = 0;
    for (int rank = 0; rank < 8; rank++) {
        for (int from = AT(rank % 2, rank); from <= AT(7, rank); from += 2) {
            int piece = board->cells[from];
            if (!(piece & me)) continue;
            for (int i = first_diagonal(piece); i <= last_diagonal(piece); i++) {
                int next = from + DIAGONALS[i];
                if (board->cells[next] == EMPTY) {
                    if (!must_capture) list->moves[list->count++] = (Move){.from = from, .to = next};
                } else if (board->cells[next] & foe && board->cells[next + DIAGONALS[i]] == EMPTY) {
                    if (!must_capture) list->count = 0;
                    must_capture = 1;
                    board->cells[from] = EMPTY;  // A king may come back to it.
                    add_jumps(board, piece, foe, &(Move){.from = from}, from, list);
                    board->cells[from] = piece;
                    break;
                }
            }
        }
    }
}

static void play(Board *board, const Move *move) {
    int piece = board->cells[move->from];
    board->cells[move->from] = EMPTY;
    for (int i = 0; i < move->jumps; i++) board->cells[move->taken[i]] = EMPTY;
    board->cells[move->to] = move->to >= AT(0, 7) || move->to <= AT(7, 0) ? piece | KING : piece;
}

static long long perft(Board *board, int me, int depth) {
    List list;
    list_moves(board, me, &list);
    if (depth == 1) return list.count;
    long long total = 0;
    for (int i = 0; i < list.count; i++) {
        Board next = *board;
        play(&next, &list.moves[i]);
        total += perft(&next, BLACK + WHITE - me, depth - 1);
    }
    return total;
}

int main(int argc, char **argv) {
    int depth = argc == 2 ? atoi(argv[1]) : 0;
    if (depth < 1) {
        fputs("Usage: checkers DEPTH, which is 1 or more\n", stderr);
        return 2;
    }
    Board board;
    memset(board.cells, OFF, sizeof board.cells);
    for (int rank = 0; rank < 8; rank++)
        for (int file = rank % 2; file < 8; file += 2)
            board.cells[AT(file, rank)] = rank < 3 ? BLACK : rank > 4 ? WHITE : EMPTY;
    printf("%lld\n", perft(&board, BLACK, depth));
}
