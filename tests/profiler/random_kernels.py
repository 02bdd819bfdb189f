"""Seeded random kernels with no undefined behaviour: integers, vectors, arrays, loops, barriers."""

TYPES = ["uchar", "short", "int", "uint", "long", "ulong"]
FORMS = [
    *(
        f"(A {operator} B)"
        for operator in ["+", "-", "*", "^", "&", "|", "<", "==", ">=", "&&", "||"]
    ),
    *("(A / (B | 1))", "(A % (B | 1))", "(A << (B & 31))", "(A >> (B & 31))", "(~A)", "(!A)"),
    *("(A ? B : C)", "((int)A >> 3)", "((int)A / 7)", "((int)A % 5)", "((int)A < (int)B)", "(T)A"),
    *("min((T)A, (T)B)", "add_sat((T)A, (T)B)", "rotate(A, B)", "popcount(A)", "clz(A)"),
    *("((ulong)A * B >> 21)", "own[A & 7]", "a[A % 96]", "part[A & 31]", "helper(A, B)"),
    *("(w.yzwx + A).x", "as_uchar4(A).z", "(w > (uint4)(A)).y", "(int)((float)(A & 1023) * 0.25f)"),
]


def expression(rng, depth):
    if depth == 0 or rng.random() < 0.15:
        return rng.choice(
            ["p", "q", "r", "w.z", "(uint)i", f"{rng.getrandbits(rng.choice([2, 8, 32]))}u"]
        )
    parts = {name: expression(rng, depth - 1) for name in "ABC"} | {"T": rng.choice(TYPES)}
    return "(uint)" + "".join(parts.get(letter, letter) for letter in rng.choice(FORMS))


def statements(rng, depth, in_loop=False):
    def one():
        kind, value = rng.randrange(10 if depth else 5), expression(rng, 2)
        inner = lambda loop=in_loop: f"{{\n{statements(rng, depth - 1, loop)}}}"  # noqa: E731
        if kind < 2:
            return f"{rng.choice('pqr')} {rng.choice(['+=', '^=', '='])} {value};"
        if kind == 2:
            return f"own[{expression(rng, 1)} & 7] += {value};"
        if kind == 3:
            return f"w.{rng.choice(['xy', 'wz', 'odd', 'lo'])} += w.zx * {value};"
        if kind == 4:
            return f"if ({value} & 2) {rng.choice(['break', 'continue']) if in_loop else 'q++'};"
        if kind < 7:
            return f"if ({value} & 1) {inner()} else {inner()}"
        if kind == 7:
            cases = f"case 0: {inner()} case 2: {inner()} break; default: r--;"
            return f"switch ({value} & 3) {{ {cases} }}"
        return f"for (uint k = 0, end = {value} % 7; k < end; k++) {{ p += k; {inner(True)} }}"

    return "".join(f"{one()}\n" for _ in range(rng.randint(1, 3)))


def random_kernel(rng):
    share = "barrier(CLK_LOCAL_MEM_FENCE); part[i & 31] = p ^ q; barrier(CLK_LOCAL_MEM_FENCE);\n"
    body = "".join(share + statements(rng, 3) for _ in range(2))
    return f"""
        uint helper(uint u, uint v) {{
            for (v &= 3; v; v--) {{ if (u & 8) return u + v; u *= 3; }}
            return u;
        }}
        KERNEL {{
            local uint part[32];
            uint p = a[i], q = a[95 - i], r = i, own[8] = {{1, p}};
            uint4 w = (uint4)(p, q, r, 7);
            for (int round = 0; round < 2; round++) {{ {body} }}
            z[i] = p + 3 * q + 5 * r + w.x + w.y + w.z + w.w + own[i & 7];
        }}"""
