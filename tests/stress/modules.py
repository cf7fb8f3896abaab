"""Modules by seed: those of llvm-stress, and real ones with a few changes."""

import re
import subprocess

# Words of a group can stand for each other, so that most changed modules are still valid.
GROUPS = [
    "add sub mul and or xor shl lshr ashr udiv sdiv urem srem",
    "fadd fsub fmul fdiv frem",
    "slt sle sgt sge eq ne",
    "oeq one olt ole ogt oge ord uno une true false",
    "zext sext",
    "sitofp uitofp",
    "fptosi fptoui",
    "monotonic acquire release acq_rel seq_cst",
    "internal private linkonce_odr weak_odr weak linkonce",
    "noinline alwaysinline cold convergent",
    "constant global",
    "undef poison zeroinitializer",
]
NUMBERS = [0, 1, -1, 2, 3, 7, 31, 32, 63, 64, 255, 65536, 2**31 - 1, -(2**31)]
# Each is replaced throughout, which keeps the types consistent.
TYPES = {
    "float": ["double", "half", "bfloat", "fp128"],
    "double": ["float", "half", "fp128"],
    "half": ["bfloat"],
    "i64": ["i128", "i48", "i96"],
    "i16": ["i24", "i9"],
    "i8": ["i7", "i4"],
    "addrspace(3)": ["addrspace(1)", "addrspace(4)", "addrspace(5)"],
    "addrspace(1)": ["addrspace(3)", "addrspace(4)", "addrspace(5)", "addrspace(0)"],
}


def generated(random):
    words = [f"-seed={random.randrange(2**31)}", f"-size={random.choice([30, 100, 100, 300])}"]
    text = subprocess.check_output(["llvm-stress-22", *words, "-o", "-"], text=True)
    # The tool writes only the usual widths.
    if random.random() < 0.3:
        text = retype(random, text, random.choice(["i8", "i16", "i64"]))
    return text.encode()


def retype(random, text, old):
    return re.sub(rf"(?<![\w.]){re.escape(old)}(?![\w.])", random.choice(TYPES[old]), text)


def mutated(random, files):
    text = random.choice(files).read_text()
    for _ in range(random.randrange(1, 6)):
        text = change(random, text)
    if random.random() < 0.9:
        return text.encode()
    assembled = subprocess.run(
        ["llvm-as-22"], input=text.encode(), capture_output=True, check=False
    )
    damaged = bytearray(assembled.stdout or text.encode())
    damaged[random.randrange(len(damaged))] ^= 1 << random.randrange(8)
    return bytes(damaged)


def change(random, text):
    if random.random() < 0.04:
        return retype(random, text, random.choice(list(TYPES)))
    group = random.choice(GROUPS).split()
    pattern, replacement = random.choice(
        [
            (
                rf"(?<= )({'|'.join(group)})\b( nuw| nsw| exact| disjoint| nneg)*",
                random.choice(group),
            ),
            (r"(?:(?<=, )|(?<= i32 )|(?<= i64 ))-?\d+(?=[,)\n])", str(random.choice(NUMBERS))),
            (r'(?<=, )%[\w."]+(?=\n)', random.choice(["undef", "poison", "zeroinitializer"])),
            (r"(?<=, align )\d+", str(1 << random.randrange(8))),
            (r"(?:(?<= load )|(?<= store ))(?!volatile|atomic)", "volatile "),
            (r"(?<=\n)  (store|call void) .*\n", ""),
            (r'(?<=br i1 )%[\w."]+', random.choice(["true", "false", "undef"])),
            (r"(?<=\n)  ret .*", "  unreachable"),
            (r"(?:(?<= fadd )|(?<= fmul )|(?<= fdiv ))", random.choice(["fast ", "afn ", "arcp "])),
        ]
    )
    places = [found.span() for found in re.finditer(pattern, text)]
    start, end = random.choice(places) if places else (0, 0)
    return text[:start] + replacement + text[end:] if places else text
