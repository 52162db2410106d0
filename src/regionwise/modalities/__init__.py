"""The kinds of measurement, by their names in the sample sheet."""

from regionwise.core.modality import Modality
from regionwise.modalities.counts import Counts
from regionwise.modalities.spectra import Spectra

COUNTS, SPECTRA = Counts(), Spectra()
BY_KEY: dict[str, Modality] = {modality.key: modality for modality in (COUNTS, SPECTRA)}
