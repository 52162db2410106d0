"""What a marker test gives back."""

from dataclasses import dataclass

from regionwise.core.arrays import Array


@dataclass(frozen=True)
class Comparison:
    """Arrays of groups x features."""

    z: Array
    p_value: Array
    mean: Array  # per million
    other_mean: Array
    separation: Array  # orders a group's markers
    background: Array | float = 1.0  # the fold change that scaling alone explains

    @property
    def fold_change(self) -> Array:
        return (self.mean + 1) / (self.other_mean + 1)
