# Thick smoke that rolls upward in the sun
duration: 4
warm_up: 2.5
fire:
  voxel_size: 0.025
  bounds: {min: [-1.5, -2, 0], max: [4, 2, 5.2]}
  max_substeps: 2
  pressure_tolerance: 0.03
  margin: 3
  cutoff: 0.01
  cooling: 0
  dissipation: 0.4
  soot_decay: 0.15
  vorticity: 5
  turbulence: 25
  turbulence_size: 0.15
  wind: [0.4, 0, 0]
  sources:
    vent: {shape: {type: sphere, radius: 0.4}, scale: [1, 1, 0.6], fuel: {}, soot: 2, temperature: 750, noise_size: 0.15}
  look: {smoke_density: 50, smoke_color: [0.45, 0.43, 0.41]}
solids:
  ground: {shape: {type: plane}, color: [0.07, 0.06, 0.04], mottle: 0.5, mottle_size: 0.4}
lights:
  sun: {type: sun, direction: [0.8, 0.25, -0.5], color: [1, 0.92, 0.8], intensity: 9}
camera: {position: [3, -9, 1.2], look_at: [0.6, 0, 2.2], fov: 30}
render: {background: "#5a7594", ambient: [0.16, 0.2, 0.28]}
