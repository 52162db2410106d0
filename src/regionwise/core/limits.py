"""Sizes past which an input, or a method, is refused before any long work starts."""

from regionwise.core.errors import InputError

MAX_LOCATIONS = 12_000_000  # a Visium HD capture area has 11.2 million 2 um bins
MAX_FEATURES = 500_000
MAX_STORED_VALUES = 2_000_000_000  # the most that 32-bit sparse indices address

MAX_DENSE_VALUES = 500_000_000  # 2 GB as float32; for methods that need the whole matrix densely
MAX_DENOISED_LAYER = 250_000_000  # 1 GB; past it, the count model's factors are stored instead
MAX_CHOLESKY_PIXELS = 12_000  # in one strip of the MSI simulator
MAX_TSNE_LOCATIONS = 200_000
MAX_PAIRWISE_LOCATIONS = 20_000  # for Ward's linkage, which holds every distance
MAX_GRAM_SIDE = 10_000  # the MIST solver decomposes a square matrix of the shorter side


def check_input_size(locations: int, features: int = 0, stored: int = 0) -> None:
    for size, limit, what, way_out in (
        (locations, MAX_LOCATIONS, "locations", "use larger bins or split the slide"),
        (features, MAX_FEATURES, "features", "drop rare features or use wider m/z bins"),
        (stored, MAX_STORED_VALUES, "non-zero values", "use larger bins or split the slide"),
    ):
        if size > limit:
            raise InputError(f"{size:,} {what} are past the limit of {limit:,}; {way_out}")


def check_dense_size(shape: tuple[int, ...], method: str, way_out: str) -> None:
    if shape[0] * shape[1] > MAX_DENSE_VALUES:
        raise InputError(
            f"{method} needs all {shape[0]:,} x {shape[1]:,} values in memory, "
            f"past its limit of {MAX_DENSE_VALUES:,}; {way_out}"
        )
