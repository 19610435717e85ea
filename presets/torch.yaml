# A torch, carried through a light breeze
duration: 3
warm_up: 0.5
fire:
  voxel_size: 0.0032
  bounds: {min: [-0.25, -0.16, -0.08], max: [0.35, 0.16, 0.6]}
  floor: false
  max_substeps: 7
  pressure_tolerance: 0.03
  margin: 3
  cutoff: 0.04
  cooling: 150000
  dissipation: 3
  soot_decay: 28
  turbulence: 12
  turbulence_size: 0.03
  vorticity: 3
  expansion: 1
  wind: {over_time: {0: [0.2, 0, 0], 0.7: [0.45, 0.1, 0], 1.3: [0.1, -0.1, 0], 2: [0.2, 0, 0]}, loop: true, smooth: true}
  fuels:
    pitch: {heat: 16000, burn_rate: 110, oxygen: 3, ignition: 400, soot: 2}
  sources:
    rags: {shape: {type: cylinder, radius: 0.046, height: 0.09}, attach_to: head, position: [0, 0, 0.008], noise_size: 0.025}
  look: {brightness: 32, contrast: 7, gas_glow: 0, edge: 0.13, rim: 4, smoke_density: 12, smoke_color: 0}
solids:
  head:
    shape: {type: cylinder, radius: 0.036, height: 0.4}
    scale: [1, 1, 0.25]
    position: {over_time: {0: [-0.03, 0, 0], 1.5: [0.03, 0, 0.01], 3: [-0.03, 0, 0]}, loop: true, smooth: true}
    rotation: {over_time: {0: [0, 8, 0], 1.5: [0, 16, 0], 3: [0, 8, 0]}, loop: true, smooth: true}
    color: [0.05, 0.04, 0.03]
    mottle: 1
    mottle_size: 0.012
  handle:
    shape: {type: cylinder, radius: 0.016, height: 0.1}
    attach_to: head
    scale: [1, 1, 6]
    position: [0, 0, -0.3]
    color: [0.25, 0.14, 0.07]
    mottle: 0.6
    mottle_size: 0.005
lights: {}
camera: {position: [0.3, -1.3, 0.2], look_at: [0.04, 0, 0.19], fov: 30}
render: {ambient: [0.05, 0.055, 0.07], bloom: 0.06, haze: 0.02, photons: {strength: 3}}
