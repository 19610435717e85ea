# Thick smoke that rolls upward in the sun
duration: 3
warm_up: 4
fire:
  combustion: paper
  voxel_size: 0.02
  bounds: {min: [-1.5, -2, 0], max: [4, 2, 4.7]}
  max_substeps: 2
  pressure_tolerance: 0.03
  margin: 3
  cutoff: 0.01
  cooling: 0
  dissipation: 0.4
  soot_decay: 0.05
  vorticity: 14
  turbulence: 70
  turbulence_size: 0.07
  wind: [0.3, 0, 0]
  sources:
    vent: {shape: {type: sphere, radius: 0.4}, scale: [1, 1, 0.6], fuel: {}, soot: 1, temperature: 750, noise_size: 0.1}
  look: {smoke_density: 55, smoke_color: [0.4, 0.39, 0.38]}
solids:
  ground: {shape: {type: plane}, color: [0.03, 0.03, 0.03], mottle: 0.3, mottle_size: 0.4}
lights:
  sun: {type: sun, direction: [0.85, -0.05, -0.5], color: [1, 0.92, 0.8], intensity: 12}
camera: {position: [3, -9, 1.2], look_at: [0.6, 0, 1.85], fov: 26}
render: {background: "#2a333f", ambient: [0.1, 0.125, 0.17]}
