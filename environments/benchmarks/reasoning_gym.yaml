# The 100 sets of reasoning-gym's paper by category, each with the settings of its makers' hard evaluation.
algebra:
  complex_arithmetic: {min_real: -100, max_real: 100, min_imag: -100, max_imag: 100, operations_weights: [0.25, 0.25, 0.25, 0.25]}
  intermediate_integration: {problem_type_weights: [0, 0, 0, 1, 0, 0, 0, 0]}
  polynomial_equations: {min_degree: 2, max_degree: 3, min_terms: 3, max_terms: 4}
  polynomial_multiplication: {min_terms: 4, max_terms: 8, min_value: 10, max_value: 10000, min_degree: 1, max_degree: 4, min_polynomials: 3, max_polynomials: 6}
  simple_equations: {min_terms: 3, max_terms: 10, min_value: 10, max_value: 10000, operators_weights: [0.35, 0.35, 0.3]}
  simple_integration: {min_terms: 3, max_terms: 4}
algorithmic:
  ab: {length: 25}
  base_conversion: {min_base: 9, max_base: 18, min_value: 10000, max_value: 100000}
  binary_alternation: {min_n: 50, max_n: 500}
  binary_matrix: {p_zero: 0.25, min_n: 25, max_n: 50}
  caesar_cipher: {min_rotation: 15, max_rotation: 25, min_words: 15, max_words: 25}
  count_primes: {min_n: 10000, max_n: 50000}
  cryptarithm: {min_words: 5, max_words: 10}
  game_of_life: {grid_size_x: 50, grid_size_y: 50, filled_cells_weights: 0.2, simulation_steps: 2}
  game_of_life_halting: {grid_size_x: 50, grid_size_y: 50, difficulty: 2, num_oscillators: 7, max_simulation_steps: 50}
  graph_color: {min_num_vertices: 10, max_num_vertices: 20, num_colors: 4}
  group_anagrams: {min_anagram_groups: 10, max_anagram_groups: 50, min_words_per_group: 2, max_words_per_group: 5}
  isomorphic_strings: {min_string_length: 50, max_string_length: 100}
  jugs: {num_jugs: 4, difficulty: 10}
  letter_counting: {min_words: 25, max_words: 50}
  letter_jumble: {min_word_len: 5, max_word_len: 30, min_words: 25, max_words: 50, min_corruption_level: 0.3, max_corruption_level: 0.6}
  manipulate_matrix: {min_rows: 25, max_rows: 50, min_cols: 25, max_cols: 50, min_transforms: 3, max_transforms: 10}
  number_filtering: {min_numbers: 50, max_numbers: 100, min_decimals: 2, max_decimals: 4, min_value: -500, max_value: 500}
  number_sorting: {min_numbers: 50, max_numbers: 100, min_decimals: 2, max_decimals: 4, min_value: -500, max_value: 500}
  palindrome_generation: {min_length: 50, max_length: 100}
  palindrome_partitioning: {min_string_len: 5, max_string_len: 15, min_substring_palindrome_len: 1, max_substring_palindrome_len: 5}
  pool_matrix: {min_rows: 25, max_rows: 50, min_cols: 25, max_cols: 50, min_pool_size: 5, max_pool_size: 7}
  ransom_note: {min_note_length: 50, max_note_length: 100, min_magazine_length: 100, max_magazine_length: 500}
  rotate_matrix: {min_n: 25, max_n: 50, min_rotations: 5, max_rotations: 15}
  rotten_oranges: {min_n: 25, max_n: 50}
  sentence_reordering: {min_words_in_sentence: 20, max_words_in_sentence: 50}
  spell_backward: {min_word_len: 5, max_word_len: 20}
  spiral_matrix: {min_n: 25, max_n: 50}
  string_insertion: {min_string_length: 50, max_string_length: 100}
  string_manipulation: {min_string_length: 50, max_string_length: 100}
  string_splitting: {min_initial_machines: 50, max_initial_machines: 100}
  string_synthesis: {min_initial_blocks: 50, max_initial_blocks: 100}
  word_ladder: {min_word_length: 3, max_word_length: 5}
  word_sequence_reversal: {min_words: 25, max_words: 50}
  word_sorting: {min_words: 25, max_words: 50, min_word_length: 5, max_word_length: 10}
arc:
  arc_1d: {min_size: 25, max_size: 50}
  arc_agi: {rotations_weights: [0.15, 0.3, 0.25, 0.3], mirrors_weights: [0.2, 0.2, 0.2, 0.2, 0.2]}
  rearc: {pso_difficulty_weights: [0, 0, 0, 1, 0, 0, 0], rng_difficulty_weights: [0, 0, 0, 1, 0, 0, 0]}
arithmetic:
  basic_arithmetic: {min_terms: 5, max_terms: 10, min_digits: 2, max_digits: 5}
  bitwise_arithmetic: {difficulty: 5}
  calendar_arithmetic: {tasks: [weekday_of_date, is_leap_year, weekday_offset, count_days, count_business_days], offset_upper_bound: 200}
  chain_sum: {min_terms: 5, max_terms: 8, min_digits: 4, max_digits: 6}
  count_bits: {min_n: 1000000, max_n: 100000000}
  decimal_arithmetic: {min_num_decimal_places: 5, max_num_decimal_places: 8, precision: 10, min_terms: 5, max_terms: 8}
  decimal_chain_sum: {min_terms: 5, max_terms: 8, min_digits: 4, max_digits: 8, min_decimal_places: 4, max_decimal_places: 6}
  dice: {num_dice: 6, max_dice_size: 25}
  fraction_simplification: {min_value: 100, max_value: 1000, min_factor: 10, max_factor: 100}
  gcd: {min_numbers: 3, max_numbers: 4, min_value: 1000, max_value: 10000}
  gsm_symbolic: {}
  lcm: {min_numbers: 3, max_numbers: 4, min_value: 1000, max_value: 10000}
  leg_counting: {min_animals: 20, max_animals: 30, min_instances: 64, max_instances: 256}
  number_format: {min_num_candidates: 25, max_num_candidates: 100, min_n: 100000, max_n: 1000000, max_delta: 0.001}
  power_function: {min_exponent: 4, max_exponent: 8}
  prime_factorization: {min_value: 1000, max_value: 5000}
  products: {min_terms: 4, max_terms: 8, min_digits: 4, max_digits: 8}
  time_intervals: {max_time_difference_seconds: 21600, max_date_difference_days: 30}
code:
  bf: {difficulty: 2}
  codeio: {difficulty: 7}
cognition:
  color_cube_rotation: {min_rotations: 10, max_rotations: 50}
  figlet_font: {min_word_len: 5, max_word_len: 10}
  modulo_grid: {size_x: 40, size_y: 40, max_holes: 5, max_divisor: 7, max_target: 3}
  needle_haystack: {min_num_statements: 100, max_num_statements: 500}
  number_sequence: {min_terms: 5, max_terms: 10, min_value: -500, max_value: 500, max_complexity: 3}
  rectangle_count: {max_rectangles: 15}
  rubiks_cube: {cube_size: 5, min_scramble_steps: 25, max_scramble_steps: 50}
games:
  countdown: {min_numbers: 3, max_numbers: 9, min_target: 100, max_target: 1000, min_value: 1, max_value: 100}
  emoji_mystery: {min_words_in_sentence: 10, max_words_in_sentence: 30}
  futoshiki: {min_board_size: 6, max_board_size: 7, min_difficulty: 1, max_difficulty: 2}
  knight_swap: {min_nodes: 6, max_nodes: 8, min_pieces: 3, max_pieces: 4, min_steps: 1, max_steps: 20}
  mahjong_puzzle: {min_num_rounds: 50, max_num_rounds: 100}
  maze: {min_grid_size: 25, max_grid_size: 50, min_dist: 10, max_dist: 15}
  mini_sudoku: {min_empty: 6, max_empty: 10}
  n_queens: {n: 8, min_remove: 4, max_remove: 6}
  puzzle24: {min_value: 1, max_value: 6}
  rush_hour: {min_moves: 25, max_moves: 50}
  sokoban: {min_w: 10, max_w: 15, min_h: 10, max_h: 15}
  sudoku: {min_empty: 30, max_empty: 50}
  tower_of_hanoi: {min_disks: 5, max_disks: 10, min_pegs: 3, max_pegs: 4}
  tsumego: {min_board_size: 5, max_board_size: 15, max_stones: 10}
geometry:
  advanced_geometry: {min_coord: -100, max_coord: 100}
  simple_geometry: {min_sides: 10, max_sides: 15}
graphs:
  course_schedule: {min_num_courses: 25, max_num_courses: 50, min_num_prerequisites: 3, max_num_prerequisites: 4, min_cycle_length: 3, max_cycle_length: 4}
  family_relationships: {min_family_size: 5, max_family_size: 9}
  largest_island: {min_rows: 25, max_rows: 50, min_cols: 25, max_cols: 50, min_num_islands: 5, max_num_islands: 10, min_island_size: 5, max_island_size: 20}
  quantum_lock: {difficulty: 5}
  shortest_path: {min_rows: 25, max_rows: 50, min_cols: 25, max_cols: 50}
induction:
  acre: {}
  list_functions: {}
logic:
  aiw: {task_type_weights: [0.5, 0.25, 0.25], max_entities: 10}
  circuit_logic: {min_terms: 10, max_terms: 20, min_inputs: 4, max_inputs: 8}
  knights_knaves: {n_people: 3, depth_constraint: 3, width_constraint: 3}
  propositional_logic: {min_vars: 4, max_vars: 8, min_statements: 4, max_statements: 8, min_complexity: 2, max_complexity: 4}
  self_reference: {difficulty: 5}
  syllogism: {allow_all: true, allow_no: true, allow_some: false, allow_some_not: false}
  zebra_puzzles: {num_people: 5, num_characteristics: 5}
