# A petrol explosion that rolls up into black smoke
duration: 2.5
fire:
  voxel_size: 0.07
  max_substeps: 4
  pressure_tolerance: 0.03
  margin: 5
  cutoff: 0.02
  cooling: 40000
  dissipation: 0.15
  soot_decay: 0.3
  buoyancy: 1
  lightness: 3
  vorticity: 9
  turbulence: {over_time: {0: 500, 0.3: 120, 0.7: 50}}
  turbulence_size: 0.45
  expansion: {over_time: {0: 12, 0.35: 5.5}}
  # The vapour gives the first flash, and the slow oil keeps fire in the folds.
  fuels:
    vapour: {heat: 9000, burn_rate: 14, oxygen: 0.3, ignition: 350, soot: 1}
    oil: {heat: 34000, burn_rate: 10, oxygen: 2.6, ignition: 350, soot: 2.5}
  sources:
    flash:
      shape: {type: sphere, radius: 1}
      position: [0, 0, 0.5]
      fuel: {vapour: 0.3}
      temperature: 1500
      noise_size: 0.35
      stop: 0.12
    tank:
      shape: {type: sphere, radius: 1}
      position: [0, 0, 1.1]
      fuel: {oil: 0.7}
      temperature: 1500
      noise_size: 0.5
      stop: 0.4
    pool:
      shape: {type: disc, radius: 1.4}
      position: [0, 0, 0.1]
      fuel: {vapour: {over_life: {0: 0.2, 1: 0.1}}, oil: {over_life: {0: 0.7, 1: 0.3}}}
      temperature: 1500
      noise_size: 0.35
      start: 0.3
  # The young fireball is evenly hot. Dense smoke and a steep contrast show its cooler skin, and so its folds.
  look:
    brightness: {over_time: {0: 70, 0.25: 38, 0.5: 52, 0.7: 55, 1.1: 75, 1.7: 40}}
    contrast: {over_time: {1.1: 16, 1.7: 12}}
    gas_glow: 0
    smoke_density: {over_time: {0: 36, 0.25: 26, 0.5: 28, 0.7: 15, 1: 4.5}}
    smoke_color: [0.15, 0.14, 0.13]
solids:
  ground: {shape: {type: plane}, color: [0.045, 0.043, 0.04], mottle: 0.5, mottle_size: 1}
lights:
  sun: {type: sun, direction: [0.8, 0.2, -0.5], color: [1, 0.9, 0.8], intensity: 3}
camera: {position: [8.5, -27, 2], look_at: [0, 0, 6.8], fov: 33}
render: {background: "#1a212d", ambient: [0.05, 0.065, 0.09], bloom: 0.04, photons: {strength: 8}}
