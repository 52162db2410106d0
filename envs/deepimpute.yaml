channels: [conda-forge]
dependencies:
  - python=3.9
  - pip
  - pip:
      - tensorflow-cpu==2.10.1
      - keras==2.10.0
      - numpy==1.23.5
      - pandas==1.5.3
      - scipy==1.10.1
      - scikit-learn==1.2.2
      - sklearn==0.0
      - deepimpute==1.2
