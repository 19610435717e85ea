# Thick smoke that rolls upward in the sun
duration: 3
warm_up: 3.5
fire:
  voxel_size: 0.02
  bounds: {min: [-1.5, -2, 0], max: [4, 2, 4.7]}
  max_substeps: 2
  pressure_tolerance: 0.03
  margin: 3
  cutoff: 0.01
  cooling: 0
  dissipation: 0.4
  soot_decay: 0.15
  vorticity: 14
  turbulence: 50
  turbulence_size: 0.07
  wind: [0.3, 0, 0]
  sources:
    vent: {shape: {type: sphere, radius: 0.4}, scale: [1, 1, 0.6], fuel: {}, soot: 2, temperature: 850, noise_size: 0.1}
  look: {smoke_density: 35, smoke_color: [0.45, 0.43, 0.41]}
solids:
  ground: {shape: {type: plane}, color: [0.07, 0.06, 0.04], mottle: 0.5, mottle_size: 0.4}
lights:
  sun: {type: sun, direction: [0.8, 0.25, -0.5], color: [1, 0.92, 0.8], intensity: 9}
camera: {position: [3, -9, 1.2], look_at: [0.6, 0, 1.85], fov: 26}
render: {background: "#5a7594", ambient: [0.16, 0.2, 0.28]}
