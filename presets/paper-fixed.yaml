# Min's first scene, at 150 voxels a side: a fixed source
duration: 3
warm_up: 0.75
fire:
  voxel_size: 0.0133333
  bounds: {min: [-1, -1, 0], max: [1, 1, 2]}
  substeps: 7
  pressure_tolerance: 0.03
  cutoff: 0.03
  cooling: 115000
  diffusion: 0.001
  dissipation: 2.5
  soot_decay: 19
  vorticity: 3
  turbulence_size: 0.09
  expansion: 2.8
  fuels:
    gas: {heat: 16000, burn_rate: 55, oxygen: 3, ignition: 400, soot: 2}
  sources:
    burner: {shape: {type: disc, radius: 0.35}, position: [0, 0, 0.05], noise_size: 0.09}
  look:
    # The paper's graph from temperature to colour, in place of a black body.
    colors:
      red: [800, 1100, 1500, 1]
      green: [950, 2100, 3300, 0]
      blue: [1500, 3200, 4500, 1]
    brightness: 70
    contrast: 8
    gas_glow: 0
    edge: 0.12
    smoke_density: 4
    smoke_color: 0
lights: {}
camera: {position: [1, -3.3, 1.1], look_at: [0, 0, 0.78], fov: 30}
render: {ambient: 0, bloom: 0.05}
