"""Every number of `domains` that was set by hand. docs/methods.md has the equations that they enter."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Parameters:
    # The embedding
    most_genes: int = 3000
    least_gene_z: float = 1.0  # a gene's weight rises from 0 to 1 between these values of its Moran's I
    full_gene_z: float = 6.0
    few_molecules: int = 5  # with fewer, a gene's level in a slide, a part or a region says little
    largest_deviation: float = 10.0  # at which a gene's standardised values are clipped
    components: int = 25
    candidates: int = 100  # the genes, or principal components of spectra, among which a pattern is sought
    residual_noise: float = 0.15  # the share of a component's noise that is taken to outlast smoothing
    smoothing: float = 3.0  # for counts, times the strength that best predicts a spot, since a region is broader
    sharpening: float = 0.025  # how fast edges weaken across a border, for each unit of that strength

    # The mixture
    potts_beta: float = 2.0  # log odds in favour of a label that all of a location's neighbours have
    degrees_of_freedom: float = 100.0  # of Student's t. It bounds an outlier's pull, and keeps covariances telling
    ridge_of_counts: float = 0.1  # of the mean variance, added to the covariance
    ridge_of_spectra: float = 1e-3
    splits_tried: int = 3  # at each step of k-means

    # The number of regions
    negligible_signal: float = 0.02
    penalty: float = 1.5  # for each unit of log(number)
    usual_number: float = 5.45
    prior_weight: float = 0.8  # of the distance from the usual number, on the same scale
    further_numbers: int = 2  # past the chosen one, for which the labels are kept too
    flat_margin: float = 0.15  # of cost, within which another number is as good

    # Tests and resampling
    level: float = 0.001  # of the tests for a pattern and for a difference between regions
    clear_fold_change: float = 2.0  # at which a marker tells regions apart, however smooth the noise
    placebo_degree: int = 3  # of the polynomials that measure smooth noise
    resamples: int = 6
    resampled_share: float = 0.8
    least_jaccard: float = 0.6  # at which a part has come back (Hennig 2007)
    boundary_share: float = 0.25
    smallest_part: int = 8

    # Binning
    deep_enough: float = 200.0  # counts
    fewest_bins: int = 2_000
    most_bins: int = 100_000

    # Several samples
    much_smaller_shift: float = 0.6
    as_good_a_fit: float = 1.15
    same_region: float = 0.75  # of the usual gap between regions, by which one may differ between samples

    # Effort
    fitted_locations: int = 10_000  # past which axes, centres and covariances are estimated from evenly spread ones
    krylov_passes: int = 12  # of the principal components; half as many for each half of the genes
    steps: int = 30
    settled: float = 1e-3  # the share of labels that may still change


DEFAULTS = Parameters()
