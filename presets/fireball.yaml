# A petrol explosion that rolls up into black smoke
duration: 3
fire:
  voxel_size: 0.07
  max_substeps: 4
  pressure_tolerance: 0.03
  margin: 3
  cutoff: 0.02
  cooling: 9000
  dissipation: 0.6
  soot_decay: 0.3
  buoyancy: 0.5
  lightness: 3
  vorticity: 5
  turbulence: 50
  turbulence_size: 0.5
  expansion: 4
  fuels:
    petrol: {heat: 4200, burn_rate: 14, oxygen: 0.5, ignition: 350, soot: 1.5}
  sources:
    tank: {shape: {type: sphere, radius: 1.1}, position: [0, 0, 0.6], fuel: {petrol: 0.9}, temperature: 1600, noise_size: 0.4, stop: 0.25}
  look: {brightness: 22, contrast: 7, gas_glow: 0, smoke_density: 9, smoke_color: [0.2, 0.19, 0.18]}
solids:
  ground: {shape: {type: plane}, color: [0.12, 0.1, 0.08], mottle: 0.5, mottle_size: 0.4}
lights:
  sun: {type: sun, direction: [0.8, 0.2, -0.5], color: [1, 0.9, 0.8], intensity: 5}
camera: {position: [8, -25, 2], look_at: [0, 0, 6], fov: 32}
render: {background: "#2c3646", ambient: [0.1, 0.13, 0.18], bloom: 0.04}
