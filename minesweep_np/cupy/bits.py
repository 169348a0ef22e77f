"""The bit tricks of the kernels. They take int64s, and are drawn with the lowest bit on the right.

A *run* is a stretch of set bits.
"""

from .compiling import device_rawkernel


@device_rawkernel
def count_ones(bits: int) -> int:
    """The set bits among the low 32, summed in pairs, in fours, and then in bytes.

    CuPy's own `bitwise_count` does not compile in a kernel.
    """
    pairs = (bits & 0x5555_5555) + (bits >> 1 & 0x5555_5555)
    fours = (pairs & 0x3333_3333) + (pairs >> 2 & 0x3333_3333)
    eights = (fours + (fours >> 4)) & 0x0F0F_0F0F
    return (eights * 0x0101_0101) >> 24 & 0xFF  # the product adds all four bytes into the top one


@device_rawkernel
def low_bits(count: int) -> int:
    """3  ->  00000111"""
    return (1 << count) - 1


@device_rawkernel
def up_to(bit: int) -> int:
    """00010000  ->  00011111"""
    return 2 * bit - 1


@device_rawkernel
def lowest_bit(bits: int) -> int:
    """01101100  ->  00000100"""
    return bits & -bits


@device_rawkernel
def lowest_place(bits: int) -> int:
    """01101100  ->  2"""
    return count_ones(lowest_bit(bits) - 1)


@device_rawkernel
def without_lowest_bit(bits: int) -> int:
    """01101100  ->  01101000"""
    return bits & (bits - 1)


@device_rawkernel
def run_starts(bits: int) -> int:
    """01101100  ->  00100100"""
    return bits & ~(bits << 1)


@device_rawkernel
def without_lowest_run(bits: int) -> int:
    """01101100  ->  01100000. A carry runs through it."""
    return bits & (bits + lowest_bit(bits))


@device_rawkernel
def without_run_from_bit_0(bits: int) -> int:
    """01100011  ->  01100000"""
    return bits & (bits + 1)


@device_rawkernel
def with_neighbours(bits: int) -> int:
    """00010000  ->  00111000"""
    return bits | bits << 1 | bits >> 1
