"""Small wrong changes to a solution, in OpenCL C or in Python, each with a one-line name."""

import ast
import re
from collections import Counter
from itertools import pairwise

TOKEN = re.compile(r"\d+\.?\d*(?:e-?\d+)?f?|\w+|\*\*|//|\+\+|--|&&|\|\||[-+*/<>=!]=|\S")

# What each token may become. `a + 1 < b` stops one short, as `a <= b` goes one too far.
BINARY = {
    "<": ["<=", "+ 1 <"],
    "<=": ["<", "<= 1 +"],
    ">": [">=", "> 1 +"],
    ">=": [">", "+ 1 >="],
    "==": ["!=", ">="],
    "!=": ["=="],
    "+": ["-"],
    "-": ["+"],
    "*": ["+"],
    "/": ["*"],
    "//": ["/"],
    "**": ["*"],
    "%": ["/"],
    "+=": ["=", "-="],
    "-=": ["=", "+="],
    "*=": ["+="],
    "/=": ["-="],
    "&&": ["||"],
    "||": ["&&"],
}
C_WORDS = {
    "get_global_id": ["get_local_id"],
    "get_local_id": ["get_global_id"],
    "get_group_id": ["get_global_id"],
    "get_local_size": ["get_global_size"],
    "CLK_LOCAL_MEM_FENCE": ["CLK_GLOBAL_MEM_FENCE"],
    "CLK_GLOBAL_MEM_FENCE": ["CLK_LOCAL_MEM_FENCE"],
    "CLK_ADDRESS_CLAMP_TO_EDGE": ["CLK_ADDRESS_CLAMP"],
    "INFINITY": ["0.0f", "1e4f", "1e30f"],
    "fmax": ["fmin"],
    "fmin": ["fmax"],
    "max": ["min"],
    "min": ["max"],
}
PYTHON_WORDS = {
    "max": ["min"],
    "min": ["max"],
    "median": ["mean", "min"],
    "floor": ["ceil"],
    "ceil": ["floor"],
    "float64": ["float32"],
    "float32": ["float64"],
    "and": ["or"],
    "or": ["and"],
    "not": [""],
    "True": ["False"],
    "False": ["True"],
    "continue": ["break"],
    "break": ["continue"],
}


def mutants(source, python):
    """Each mutant's source, under a name that stays the same when other lines change."""
    found, seen, texts = {}, Counter(), {source}
    edits = python_edits(source) if python else c_edits(source)
    for start, end, new, *label in sorted(edits):
        text = source[:start] + new + source[end:]
        if text not in texts:
            before, after = source[:start].rpartition("\n")[2], source[end:].partition("\n")[0]
            change = f"{before}{{{{{source[start:end]} => {new}}}}}{after}"
            name = " ".join(
                (label[0] if label else re.split("  # | // [A-Za-z].*\\.$", change)[0]).split()
            )
            seen[name] += 1
            found[name if seen[name] == 1 else f"{name} ({seen[name]})"] = text
            texts.add(text)
    return found


def blank(pattern, text):
    return re.sub(pattern, lambda match: re.sub(".", " ", match[0]), text)


def token_edits(code, words):
    for previous, token in pairwise(TOKEN.finditer(code)):
        text, new = token[0], words.get(token[0], [])
        follows_value = re.search(r"[\w)\]]$", previous[0]) and previous[0] != "return"
        if text.isdigit():
            new = [str(int(text) + 1)] + [str(int(text) - 1)] * (text != "0")
        elif text[0].isdigit():
            value = float(text.rstrip("f"))
            new = [f"{value * 1.0625 or 1.0}{'f' * text.endswith('f')}"]
        elif text in BINARY and follows_value:
            new = BINARY[text]
        elif text == "-":
            new = [""]
        yield from ((*token.span(), other) for other in new)


def neighbour_edits(names, uses):
    """A variable in the place of the one declared beside it: `width` for `height`."""
    other = dict(pairwise([*names, names[0]])) if len(names) > 1 else {}
    return [(start, end, other[name]) for name, start, end in uses if name in other]


def swap(source, first, second):
    a, b = source[slice(*first)], source[slice(*second)]
    return first[0], second[1], b + source[first[1] : second[0]] + a, f"swap: {a} <=> {b}"


def c_edits(source):
    whole = blank(r"(?s)//[^\n]*|/\*.*?\*/", source)
    # Signatures and tables are given to the learner, and a pointer's star is no product.
    code = blank(r"(?m)^(#(?!define \w+\().*|constant [^;]*;|\w[^;{]*\)\s*(?=\{))", whole)
    code = re.sub(r"(?<=\w )\*(?=\w)", " ", code)
    steps = [m.span(1) for m in re.finditer(r"for \([^;]*;[^;]*;(.*)\)", code)]
    for start, end, new in token_edits(code, C_WORDS):
        endless = new in ("=", "-=", "1") and any(a <= start < b for a, b in steps)
        if not endless:
            yield start, end, new
    for pattern, new in [
        (r"_sat|\(float\)| = 0(\.0f)?(?=[,;])(?![^\n]*\+\+)", ""),
        (r"_rte", "_rtz"),
        (r"(?<=\w)\+\+(?=\))", " += 2"),
        (r"(?<=if \().*?(?=\)( \{| return;)?\s*$)", "true"),
        (r"(?<=if \().*?(?=\)( \{| return;)?\s*$)", "false"),
        (r" (&&|\|\|) [^&|?;\n]*?(?= &&| \|\|| \?|;|\)( \{| return;)?\s*$)", ""),
        (r"(?<=if \()[^&|\n]* (&&|\|\|) ", ""),
    ]:
        yield from ((*match.span(), new) for match in re.finditer(pattern, code, re.MULTILINE))
    uses = [(m[0], *m.span()) for m in re.finditer(r"(?<!\.)\b\w+\b(?! =[^=])", code)]
    groups = [re.findall(r"\bint (\w+)(?=[,)])", whole)]
    groups += [re.findall(r"(\w+) = ", row) for row in re.findall(r"const int \w+ = .*", code)]
    for names in groups:
        yield from neighbour_edits(names, uses)
    yield from c_statement_edits(source, blank(r"(?m)^#.*", code))


def c_statement_edits(source, code):
    flat = re.sub(r"for \(.*\)", lambda match: match[0].replace(";", ","), code)
    statements = list(re.finditer(r"[^\s;{}][^;{}]*;", flat))
    for statement in statements:
        if not re.match(r"(const|local|global|float\d*|int|else)\b|return \w", statement[0]):
            yield *statement.span(), ";", f"drop: {source[slice(*statement.span())]}"
    for first, second in pairwise(statements):
        pair = first[0], second[0]
        written = [set(re.findall(r"(\w+)(?:\[.*\])? [-+*/]?= ", text)) for text in pair]
        named = [set(re.findall(r"\w+", text)) for text in pair]
        shared = (written[0] & named[1] | written[1] & named[0]) - set(
            re.findall(r"for \(int (\w+)", "".join(pair))
        )
        fenced = "barrier" in named[0] ^ named[1] and "[" in "".join(pair)
        if (shared or fenced) and not code[first.end() : second.start()].strip():
            yield swap(source, first.span(), second.span())


def python_edits(source):
    starts = [0, *(match.end() for match in re.finditer("\n", source))]

    def span(node):
        first, last = starts[node.lineno - 1], starts[node.end_lineno - 1]
        return first + node.col_offset, last + node.end_col_offset

    def text(node):
        return source[slice(*span(node))]

    yield from token_edits(blank(r'#.*|"[^"\n]*"', source), PYTHON_WORDS)
    for node in ast.walk(ast.parse(source)):
        for part in simpler_parts(node):
            yield *span(node), text(part) if isinstance(node, ast.BoolOp) else f"({text(part)})"
        if isinstance(node, ast.List | ast.Tuple) and isinstance(node.ctx, ast.Load):
            for left_out in node.elts:
                rest = ", ".join(text(item) for item in node.elts if item is not left_out)
                yield *span(node), f"[{rest}]" if isinstance(node, ast.List) else f"({rest},)"
        if isinstance(node, ast.Call):
            for previous, keyword in pairwise([*node.args, *node.keywords]):
                if isinstance(keyword, ast.keyword):
                    yield span(previous)[1], span(keyword)[1], ""
        if isinstance(node, ast.If | ast.IfExp):
            yield from ((*span(node.test), new) for new in ("True", "False"))
        if isinstance(node, ast.comprehension):
            yield from ((*span(test), "True") for test in node.ifs)
        if isinstance(node, ast.FunctionDef):
            uses = [(n.id, *span(n)) for n in ast.walk(node) if isinstance(n, ast.Name)]
            names = [a.arg for a in node.args.args if a.arg not in ("self", "queue")]
            yield from neighbour_edits(names, uses)
        if isinstance(node, ast.With):
            yield *span(node.items[0].context_expr), "memoryview(b'')"
        body = node.body if isinstance(node, ast.stmt) and hasattr(node, "body") else []
        simple = [statement for statement in body if not hasattr(statement, "body")]
        for statement in simple:
            if not isinstance(statement, ast.Return):
                yield *span(statement), "pass", f"drop: {text(statement)}"
        for first, second in pairwise(body):
            if not isinstance(second, ast.Return) and depend(first, second):
                yield swap(source, span(first), span(second))
        if isinstance(node, ast.With | ast.For | ast.While) and body[-1] in simple:
            moved = f"pass\n{' ' * node.col_offset}{text(body[-1])}"
            yield *span(body[-1]), moved, f"after its block: {text(body[-1])}"


def simpler_parts(node):
    """What is left of an expression when a step is forgotten: `x` of `abs(x)` or of `x.copy()`."""
    if isinstance(node, ast.BoolOp):
        return node.values
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub | ast.BitOr):
        return [node.left, node.right]
    if isinstance(node, ast.Call) and len(node.args) == 1:
        return [] if isinstance(node.args[0], ast.GeneratorExp) else node.args
    if isinstance(node, ast.Call) and not node.args and isinstance(node.func, ast.Attribute):
        return [node.func.value]
    return []


def depend(first, second):
    """Whether two statements name a variable in common, so that their order may matter."""
    if isinstance(first, ast.FunctionDef):
        return False
    names = [{n.id for n in ast.walk(s) if isinstance(n, ast.Name)} for s in (first, second)]
    only_bind = all(
        isinstance(s, ast.Assign) and isinstance(s.targets[0], ast.Name | ast.Tuple)
        for s in (first, second)
    )
    return not only_bind and bool(names[0] & names[1] - {"np", "cl", "ck", "self"})
