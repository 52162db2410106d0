from regionwise import plot as plot
from regionwise.api.borders import (
    border_features as border_features,
    edge_distances as edge_distances,
    region_contacts as region_contacts,
)
from regionwise.api.cohort import (
    compare_composition as compare_composition,
    compare_conditions as compare_conditions,
    composition as composition,
    enrich_changes as enrich_changes,
)
from regionwise.api.imputation import denoised as denoised, impute as impute
from regionwise.api.ions import (
    group_isotopes as group_isotopes,
    identify_ions as identify_ions,
    mean_spectra as mean_spectra,
)
from regionwise.api.markers import (
    enrich as enrich,
    find_markers as find_markers,
    find_subregion_markers as find_subregion_markers,
)
from regionwise.api.naming import name_regions as name_regions
from regionwise.api.own_regions import assign_regions as assign_regions
from regionwise.api.preprocessing import preprocess as preprocess
from regionwise.api.reading import read as read
from regionwise.api.regions import (
    detect_joint_regions as detect_joint_regions,
    detect_regions as detect_regions,
    embed as embed,
)
from regionwise.api.spatial_features import spatial_features as spatial_features
from regionwise.core.errors import InputError as InputError
from regionwise.denoise.completion import complete_matrix as complete_matrix
from regionwise.version import __version__ as __version__
