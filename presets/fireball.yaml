# A petrol explosion that rolls up into black smoke
duration: 3
fire:
  voxel_size: 0.08
  max_substeps: 4
  pressure_tolerance: 0.03
  margin: 5
  cutoff: 0.02
  cooling: 40000
  dissipation: 0.15
  soot_decay: 0.3
  buoyancy: 0.8
  lightness: 3
  vorticity: 7
  turbulence: 50
  turbulence_size: 0.35
  expansion: 8
  fuels:
    petrol: {heat: 30000, burn_rate: 12, oxygen: 2.2, ignition: 350, soot: 2}
  sources:
    tank: {shape: {type: sphere, radius: 1.1}, position: [0, 0, 1], fuel: {petrol: 0.9}, temperature: 1600, noise_size: 0.55, stop: 0.25}
  look: {brightness: 16, contrast: 10, gas_glow: 0, smoke_density: 4.5, smoke_color: [0.2, 0.19, 0.18]}
solids:
  ground: {shape: {type: plane}, color: [0.035, 0.033, 0.03], mottle: 0.5, mottle_size: 1}
lights:
  sun: {type: sun, direction: [0.8, 0.2, -0.5], color: [1, 0.9, 0.8], intensity: 3}
camera: {position: [8, -25, 2], look_at: [0, 0, 6], fov: 32}
render: {background: "#1a212d", ambient: [0.05, 0.065, 0.09], bloom: 0.04}
