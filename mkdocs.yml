site_name: dualexam
site_description: Controlled evaluation of multimodal agents and world models
site_dir: build/site
use_directory_urls: false # So that the site also works from the disk, with no server.
strict: true

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

exclude_docs: /hooks/
not_in_nav: /results/

hooks:
  - docs/hooks/repository_pages.py
  - docs/hooks/reference.py

watch: [dualexam, environments, tracks, README.md, CHANGELOG.md, CONTRIBUTING.md]

theme:
  name: material
  font: false # The site loads nothing from other hosts.
  features: [content.code.copy, navigation.footer, navigation.tabs, navigation.top, search.highlight]
  palette:
    - {media: "(prefers-color-scheme: light)", scheme: default}
    - {media: "(prefers-color-scheme: dark)", scheme: slate}
extra_css: [manual.css]

markdown_extensions:
  - attr_list
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: {permalink: true, toc_depth: 3}

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [.]
          options:
            docstring_section_style: list
            filters: ["!^_", "!^model_config$"]
            heading_level: 3
            members_order: source
            show_root_full_path: false
            show_root_heading: true
            show_signature_annotations: true
            show_if_no_docstring: true
            show_source: false
            show_labels: false

nav:
  - Home: index.md
  - Tutorials:
      - tutorials/first-agent-run.md
      - tutorials/first-generator.md
      - tutorials/own-picture.md
      - tutorials/own-dataset.md
      - tutorials/own-environment.md
  - How-to guides:
      - how-to/install.md
      - Test a model:
          - how-to/models.md
          - how-to/generators.md
          - how-to/outside-agents.md
          - how-to/judges.md
          - how-to/memory.md
      - Use other tasks:
          - how-to/datasets.md
          - how-to/benchmarks.md
          - how-to/harbor.md
          - how-to/cases.md
      - Manage runs:
          - how-to/runs.md
          - how-to/scale.md
      - Read and publish results:
          - how-to/viewer.md
          - how-to/reports.md
          - how-to/audit.md
      - Train models:
          - how-to/training.md
          - how-to/coevolution.md
          - examples/learned/README.md
      - Extend dualexam:
          - how-to/plugins.md
          - how-to/exams.md
          - examples/efficiency/README.md
  - Reference:
      - reference/commands.md
      - reference/configs.md
      - reference/specs.md
      - reference/api.md
      - reference/plugins.md
      - reference/generators.md
      - reference/results.md
      - reference/bundles.md
      - reference/failures.md
      - reference/inputs.md
      - Environments:
          - Overview: reference/environments/index.md
          - reference/environments/screens.md
          - reference/environments/scenes.md
          - reference/environments/social.md
          - reference/environments/science.md
          - From A to Z: [] # A hook adds the README of each environment.
  - Explanation:
      - explanation/concepts.md
      - explanation/scoring.md
      - explanation/statistics.md
      - explanation/validity.md
      - explanation/frames.md
      - explanation/reward-search.md
      - explanation/levels.md
      - explanation/pilot.md
      - explanation/memory.md
      - explanation/revisit.md
      - explanation/figures.md
      - results/README.md
      - explanation/limits.md
      - explanation/architecture.md
  - Project:
      - CONTRIBUTING.md
      - CHANGELOG.md
