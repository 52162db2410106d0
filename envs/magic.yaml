channels: [conda-forge]
dependencies:
  - python=3.11
  - numpy=1.26
  - pandas=2.0.3 # magic-impute needs pandas below 2.1
  - scipy=1.13
  - scikit-learn=1.5
  - matplotlib-base=3.9
  - pip
  - pip:
      - magic-impute==3.0.0
