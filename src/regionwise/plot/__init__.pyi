from regionwise.plot.border_profiles import borders as borders
from regionwise.plot.cohort import changes as changes, composition as composition
from regionwise.plot.feature_maps import features as features
from regionwise.plot.identity_errors import identities as identities
from regionwise.plot.marker_dots import markers as markers
from regionwise.plot.pattern_maps import patterns as patterns
from regionwise.plot.region_maps import regions as regions
from regionwise.plot.region_spectra import spectra as spectra
from regionwise.plot.tree_figure import tree as tree
from regionwise.plot.volcano_plots import volcano as volcano
