# A pile of logs that catches from its kindling, blazes and burns out
duration: 10
fire:
  voxel_size: 0.008
  bounds: {min: [-0.6, -0.6, 0], max: [0.6, 0.6, 1.5]}
  max_substeps: 4
  pressure_tolerance: 0.03
  margin: 3
  cutoff: 0.04
  cooling: 150000
  dissipation: 3
  soot_decay: 25
  turbulence_size: 0.05
  expansion: 1.5
  diffusion: 0.0003
  fuels:
    wood: {heat: 16000, burn_rate: 75, oxygen: 3, ignition: 400, soot: 2, pyrolysis: 430, release: 22, ember: 1300}
  sources:
    kindling: {shape: {type: disc, radius: 0.12}, position: [0.02, -0.15, 0.03], noise_size: 0.04, stop: 2.5}
    # The fuel is in the logs themselves, and leaves through their bark.
    wood1: &wood
      {attach_to: log1, shape: {type: cylinder, radius: 0.045, height: 0.6}, solid_fuel: 32, noise_size: 0.05}
    wood2: {<<: *wood, attach_to: log2}
    wood3: {<<: *wood, attach_to: log3}
    wood4: {<<: *wood, attach_to: log4}
    wood5: {<<: *wood, attach_to: log5}
  look: {brightness: 60, contrast: 8, gas_glow: 0, edge: 0.13, rim: 4, smoke_density: 6, smoke_color: 0}
solids:
  ground: {shape: {type: plane}, color: [0.065, 0.07, 0.07], mottle: 0.8, mottle_size: 0.035}
  log1: &log
    position: [-0.12, 0.03, 0.045]
    rotation: [0, 90, 78]
    scale: [1, 1, 3]
    shape: {type: cylinder, radius: 0.047, height: 0.2}
    color: {over_time: {1.5: [0.09, 0.065, 0.045], 3.5: [0.016, 0.015, 0.014]}}
    mottle: 1
    mottle_size: 0.012
  log2: {<<: *log, position: [0.17, 0, 0.045], rotation: [0, 90, 98]}
  log3: {<<: *log, position: [0.02, -0.12, 0.135], rotation: [0, 90, 4]}
  log4: {<<: *log, position: [0.03, 0.1, 0.135], rotation: [0, 90, -9]}
  log5: {<<: *log, position: [-0.04, -0.01, 0.225], rotation: [0, 90, 58]}
lights:
  moon: {type: sun, direction: [0.6, 0.1, -0.6], color: [0.5, 0.7, 1], intensity: 0.15}
camera: {position: [0.4, -1.9, 0.85], look_at: [0, 0, 0.46], fov: 36}
render: {ambient: [0.012, 0.018, 0.03], bloom: 0.06, photons: {strength: 7}}
