"""The puzzles, easiest first. Each is judged on the profiler's counts."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from clawkit.learn.spec import Case, KernelExercise
from clawkit.lessons.practice import cases

_SMALL = ((32, 16), (64, 64), (96, 32), (128, 16), (512, 256))


def _puzzle(
    case: Callable[..., Case],
    title: str,
    task: str,
    hints: Sequence[str],
    reasoning: str,
    large: tuple[int, int] = (2**21, 256),
    small: Sequence[tuple[int, int]] = _SMALL,
) -> KernelExercise:
    return KernelExercise(
        name=case.__name__,
        title=title,
        task=task,
        hints=hints,
        reasoning=reasoning,
        cases=lambda rng: (case(rng, *sizes) for sizes in small),
        speed=lambda rng: case(rng, *large),
    )


EXERCISES = [
    _puzzle(
        cases.two_images,
        "The difference of two images",
        "`y = a - b`, for `n` by `n` images stored row by row. The range is exactly `n` by `n`.",
        [
            "How many sectors does one load of a warp touch?",
            "The work-items of a warp differ in `get_global_id(0)`.",
        ],
        "Dimension 0 must run along a row. Then a warp reads 128 neighbouring bytes, which are 4 "
        "sectors and not 32.",
        (1024, 32),
        ((1, 1), (6, 2), (24, 8), (64, 16)),
    ),
    _puzzle(
        cases.path_lengths,
        "Three powers",
        "`x` holds the eastward parts of some paths, and after them the northward parts. `y` "
        "gets each path's length.",
        [
            "The limit is not memory. How many instructions does the last line run?",
            "A square is one multiplication, and `sqrt` is far shorter than `pow`.",
        ],
        "`pow` must be right for every exponent, so it takes a logarithm and an exponential, "
        "with many special cases. Without it the kernel is as fast as its memory traffic allows.",
    ),
    _puzzle(
        cases.fair_shares,
        "A share for everybody",
        "`y = 3 * x`. There are `each` elements for every work-item of the range, and it does "
        "not matter who does which.",
        [
            "At one moment, how far apart are the elements that two neighbours use?",
            "Let a work-item step through the array by the size of the range.",
        ],
        "A run of one's own suits a CPU core. On a GPU what counts is what the neighbours do at "
        "the same moment, so deal the elements out like cards.",
        (2**17, 256),
    ),
    _puzzle(
        cases.count_positive,
        "Everybody at one counter",
        "Add the number of positive elements of `x` to `count`.",
        [
            "Updates of one address happen one after another, however many units there are.",
            "Count in a local variable, and let one work-item add the group's count.",
        ],
        "NVIDIA's compiler already gathers a warp's updates of one address into one. A local "
        "counter gathers a whole group's, and each unit has its own local memory, so groups do "
        "not wait for each other there.",
    ),
    _puzzle(
        cases.far_total,
        "A total in the wrong place",
        "`y` gets the sum of each column of `x`, which has `rows` rows, and a column for each "
        "work-item.",
        [
            "How often is each element of `y` written?",
            "For all that the compiler knows, `y` is a part of `x`. Use a variable.",
        ],
        "Since `x` and `y` might overlap, every partial sum must reach memory before the next "
        "load. In a private variable the sum stays in a register, and several loads can travel "
        "at once.",
        (2**17, 256),
    ),
    _puzzle(
        cases.ring_sum,
        "Round and round",
        "Each work-item adds 32 elements of a ring, whose `length` is always a power of two.",
        [
            "A GPU has no instruction for `%`. You know something about `length` that the "
            "compiler does not.",
            "For a power of two, the remainder is the low bits: `& (length - 1)`.",
        ],
        "A remainder by a number that is unknown at compile time is a routine of some twenty "
        "instructions. A mask is one. Passing the length as a `-D` define would let the compiler "
        "find that itself.",
        (2**19, 256),
    ),
    _puzzle(
        cases.spare_room,
        "Room to spare",
        "In each of `rows` rows, every group reverses its stretch. A group has at most 64 "
        "work-items.",
        [
            "The accesses are perfect. How many groups fit on a unit at once?",
            "Local memory is reserved whether it is used or not.",
        ],
        "A unit hides the wait for memory by running other warps, and local memory limits how "
        "many it can hold. An array with a generous margin can leave it with too few.",
        (2**18, 64),
        _SMALL[:4],
    ),
    _puzzle(
        cases.odd_and_even,
        "Two kinds of work",
        "Elements at even places get one treatment, and those at odd places another. It does not "
        "matter which work-item does which.",
        [
            "How many lanes of a warp are active inside each loop?",
            "Give the even places to the first half of the range, and the odd ones to the second.",
        ],
        "A warp whose lanes disagree runs both loops. After the renumbering each warp runs one. "
        "Its loads now have a stride of 2, which is a small price for half the arithmetic.",
        (2**19, 256),
    ),
    _puzzle(
        cases.lonely_maximum,
        "One works, and the rest wait",
        "`y` gets the largest of each group's elements. `part` has room for one element for each "
        "work-item.",
        [
            "An instruction for one lane takes a warp as long as one for 32.",
            "Let the lower half take the maximum with the upper half, and repeat with a barrier "
            "between the rounds.",
        ],
        "A tree takes 8 rounds for 256 elements, where the loop takes 255 steps that each wait "
        "for the one before.",
    ),
    _puzzle(
        cases.own_shelf,
        "A shelf of one's own",
        "Each work-item copies its column of 32 numbers to `shelf`, and then hops from one to "
        "the next. `shelf` has room for 32 numbers for each work-item.",
        [
            "With 32 banks, which bank holds `shelf[32 * me + k]`? Does that depend on `me`?",
            "Interleave the shelves, so that the bank depends on `me` and on nothing else.",
        ],
        "With `k * size + me`, each lane of a warp has a bank to itself, whatever `k` it asks "
        "for. Even random hops then take one pass.",
        (2**17, 64),
        _SMALL[:4],
    ),
    _puzzle(
        cases.flip_tile,
        "Down a column of the tile",
        "`y` is the transpose of `x`. `n` is a multiple of 32, and a group is 32 wide and "
        "handles a tile of 32 by 32.",
        [
            "Global memory is used well. Look at the line that reads the tile.",
            "Make the rows of the tile one element longer.",
        ],
        "In a tile 32 words wide, a column lies in one bank. With 33, each row starts one bank "
        "further on, and a column covers them all.",
        (2048, 8),
        ((32, 1), (64, 2), (96, 8)),
    ),
    _puzzle(
        cases.sparse_tree,
        "A thinning tree",
        "`y` gets the sum of each group's elements. `part` has room for one element for each "
        "work-item.",
        [
            "Step through it. In the third round, how many warps still have an active lane?",
            "Keep the active work-items together at the start of the group: `if (me < gap)`, "
            "with a gap that shrinks.",
        ],
        "The stub keeps every warp busy for a few lanes each, and pays for a remainder in every "
        "round. When the active work-items sit together, whole warps drop out.",
    ),
    _puzzle(
        cases.sixteen_bins,
        "Sixteen bins",
        "Add the number of times that each of 0 to 15 occurs in `x` to `bins`.",
        [
            "Two million updates share 16 addresses.",
            "Give each group a histogram in local memory. Clear it, count, and add it to the "
            "global one.",
        ],
        "Global memory now sees 16 updates from a group instead of 256, and those of one warp go "
        "to different addresses.",
    ),
    _puzzle(
        cases.same_sum,
        "The same sum, a million times",
        "Add the sum of the `count` offsets to every element of `x`.",
        [
            "Every access is as good as it can be. Does all this work need doing?",
            "Let the work-items of a group share the offsets among them, and combine their sums.",
        ],
        "The profiler judges how work is done, and cannot tell that it is needless. Once for "
        "each group is 256 times less. Once on the host, or in a launch before this one, would "
        "be better still.",
        (2**20, 256),
    ),
    _puzzle(
        cases.many_tallies,
        "An array that is no register",
        "A column of `x` holds up to 255 numbers from 0 to 15. `y` gets the number of times that "
        "its commonest one occurs.",
        [
            "Registers have no addresses. Where must `seen` live, if the data choose the index?",
            "Update all 16 tallies every time, each by 0 or 1. Or keep them in local memory.",
        ],
        "Once every index is a constant, the array becomes 16 registers. Even 16 additions there "
        "cost less than one scattered load and store. (For an array of four, NVIDIA's compiler "
        "finds that by itself.)",
        (2**17, 256),
    ),
    _puzzle(
        cases.every_sixteenth,
        "A few long jobs",
        "Every sixteenth element is stirred `rounds` times, and the others once. It does not "
        "matter which work-item does which.",
        [
            "A warp stays in a loop until its last lane has left. How many warps have a long job?",
            "Give all the long jobs of a group to its first work-items.",
        ],
        "Sixteen long jobs kept eight warps busy, two lanes in each. Gathered in one warp, they "
        "leave the other seven free. With real data, sorting the jobs by length does the same.",
        (2**20, 256),
    ),
    _puzzle(
        cases.lonely_scan,
        "Running sums",
        "`y` gets the running sums within each group. `part` has room for one element for each "
        "work-item.",
        [
            "It looks as if each sum needs the one before it. But sums of pairs can be made all "
            "at once.",
            "In each round, add the value `gap` places to the left, and double `gap`. Keep reads "
            "and writes apart with barriers.",
        ],
        "Doubling makes about seven times as many additions, but in 8 rounds with nearly all "
        "lanes active. On a GPU, more work in fewer steps often wins.",
    ),
    _puzzle(
        cases.keep_positive,
        "A place in the queue",
        "Write the positive elements of `x` to `y`, in any order, and count them in `count`, "
        "which starts at 0.",
        [
            "Each work-item needs a place of its own, but it need not ask global memory for it.",
            "Hand out places within the group from a local counter. Then reserve the group's "
            "stretch of `y` with one `atomic_add`.",
        ],
        "An atomic returns the old value, so one update can reserve a whole stretch. A place in "
        "`y` is the start of that stretch plus the place within the group.",
    ),
    _puzzle(
        cases.to_records,
        "From fields to records",
        "`x` holds 16 arrays, one for each field. `y` gets records of 16 fields each. A group "
        "has at most 128 work-items.",
        [
            "Whichever way you number the work-items, the loads or the stores are scattered.",
            "Load into a padded local tile, and after a barrier write the group's records in the "
            "order of `y`.",
        ],
        "Local memory lets the work-item that stores a value be another than the one that loaded "
        "it, so both can be coalesced. Storing an `int4` at a time also helps, with a quarter of "
        "the requests.",
        (2**18, 128),
        (*_SMALL[:4], (256, 128)),
    ),
    _puzzle(
        cases.row_hashes,
        "A row each, in order",
        "`y` gets a hash of each row of `x`. The order matters, so a row cannot be split. Groups "
        "have 32 work-items, and `width` is a multiple of 32.",
        [
            "One work-item must take in a whole row. It need not be the one that loads it.",
            "Load a tile of 32 by 32 together, row by row. Then let each work-item go along its "
            "row of the tile, and mind the banks.",
        ],
        "This puts three mends together: coalesced loads, a hand-over in local memory with a "
        "barrier on each side, and padding. Loading a `uint4` at a time is another good answer: "
        "it makes a quarter of the requests, and L1 keeps the rest of each sector.",
        (2**17, 32),
        ((32, 32), (64, 32), (96, 32)),
    ),
]
