# Pages are named from the folder book/.
format: jb-book
root: index
parts:
  - caption: Before you start
    chapters:
      - file: setup
      - file: refresher
  - caption: From scratch
    numbered: 2
    chapters:
      - file: 01_loading
      - file: 02_hypothesis
      - file: 03_cost
      - file: 04_descent
      - file: 05_many_features
  - caption: With scikit-learn
    numbered: 2
    chapters:
      - file: 06_scikit_learn
      - file: 07_measuring
      - file: 08_saving
      - file: 09_ridge
      - file: 10_polynomials
  - caption: With PyTorch
    numbered: 2
    chapters:
      - file: 11_pytorch_by_hand
      - file: 12_pytorch_api
  - caption: On your own
    numbered: 2
    chapters:
      - file: 13_project
  - caption: Going further
    numbered: 2
    chapters:
      - file: 14_statistics
      - file: 15_real_data
      - file: 16_beyond
  - caption: Keep at hand
    chapters:
      - file: progress
      - file: handout
      - file: troubleshooting
      - file: glossary
      - file: reference
      - file: instructors
