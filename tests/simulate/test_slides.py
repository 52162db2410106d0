import numpy as np
from scipy import stats

from regionwise.simulate.slides import draw_counts, hexagonal_lattice, simulate_slide


def test_counts_follow_the_negative_binomial():
    weights, shares = np.full((40_000, 2), 0.5), np.array([[0.1, 0.9], [0.3, 0.7]])
    counts = draw_counts(weights, shares, np.full(40_000, 20.0), np.random.default_rng(0), theta=3).toarray()
    for gene, mean in enumerate((4, 16)):
        observed = np.bincount(counts[:, gene].astype(int)) / len(counts)
        expected = stats.nbinom.pmf(np.arange(len(observed)), 3, 3 / (3 + mean))
        np.testing.assert_allclose(observed, expected, atol=0.005)


def test_borders_are_mixed_and_interiors_are_pure():
    purity = simulate_slide(hexagonal_lattice(30, 30), n_genes=20, depth=10).weights.max(axis=1)
    assert 0.02 < (purity < 0.8).mean() < 0.2
    assert np.median(purity) > 0.99
