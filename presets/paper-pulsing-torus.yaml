# Min's third scene, at 150 voxels a side: a torus whose size pulses
duration: 4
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
  expansion: 1
  fuels:
    gas: {heat: 16000, burn_rate: 72, oxygen: 3, ignition: 400, soot: 2}
  sources:
    ring:
      shape:
        type: torus
        radius: {over_time: {0: 0.65, 1: 0.25, 2: 0.65}, loop: true, smooth: true}
        thickness: 0.07
      position: [0, 0, 0.25]
      noise_size: 0.07
  look:
    # The paper's graph from temperature to colour, in place of a black body.
    colors:
      red: [800, 1100, 1500, 1]
      green: [950, 2100, 3300, 0]
      blue: [1500, 3200, 4500, 1]
    brightness: 65
    contrast: 8
    gas_glow: 0
    edge: 0.12
    smoke_density: 4
    smoke_color: 0
lights: {}
camera: {position: [1, -3, 2.3], look_at: [0, 0, 0.6], fov: 30}
render: {ambient: 0, bloom: 0.05}
