name: mazelab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - ipywidgets>=8.1
  - jupyterlab>=4.2
  - matplotlib-base>=3.8
  - numpy>=1.26
  - pip
  - pip:
      - . # mazelab itself, with anywidget and whatever else is still missing
