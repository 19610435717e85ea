# A blast that throws up earth, and debris that trails flame and smoke
duration: 2.5
fire:
  voxel_size: 0.06
  max_substeps: 3
  pressure_tolerance: 0.03
  margin: 3
  cutoff: 0.025
  buoyancy: 0.45
  cooling: 28000
  dissipation: 0.3
  soot_decay: 0.25
  lightness: 3
  vorticity: 7
  turbulence: {over_time: {0: 400, 0.3: 70, 0.7: 25}}
  turbulence_size: 0.4
  expansion: {over_time: {0: 9, 0.35: 4}}
  fuels:
    vapour: {heat: 9000, burn_rate: 14, oxygen: 0.3, ignition: 350, soot: 1}
    oil: {heat: 34000, burn_rate: 10, oxygen: 2.6, ignition: 350, soot: 2.5}
  sources:
    charge: {shape: {type: sphere, radius: 0.7}, position: [0, 0, 0.4], fuel: {vapour: 0.3, oil: 0.4}, temperature: 1500, noise_size: 0.3, stop: 0.15}
    crater: {shape: {type: disc, radius: 0.8}, position: [0, 0, 0.1], fuel: {vapour: 0.15, oil: {over_life: {0: 0.6, 1: 0.25}}}, temperature: 1500, noise_size: 0.3, start: 0.15}
  look:
    brightness: {over_time: {0: 14, 0.3: 9, 0.55: 18, 0.8: 55, 1.1: 60, 1.6: 35}}
    contrast: {over_time: {1.1: 16, 1.6: 12}}
    gas_glow: 0
    smoke_density: {over_time: {0: 36, 0.5: 28, 0.8: 9, 1: 5}}
    smoke_color: [0.15, 0.14, 0.13]
particles:
  # Short-lived gobs of fuel give the fireball its spikes.
  gobs:
    position: [0, 0, 0.3]
    count: 26
    life: {mean: 0.22, vary: 0.1}
    speed: {mean: 17, vary: 8}
    spread: 65
    drag: 5
    size: 0
    feeds_fire: {fuel: {vapour: 0.1, oil: 0.4}, heat: 1200, size: {over_life: {0: 0.7, 1: 0.3}}}
  debris:
    position: [0, 0, 0.3]
    count: 10
    life: {mean: 2.4, vary: 0.5}
    speed: {mean: 19, vary: 4}
    spread: 60
    gravity: [0, 0, -9.81]
    drag: 1.15
    bounce: {restitution: 0.3, friction: 0.5}
    feeds_fire: {fuel: {vapour: 0.12}, soot: 1.8, heat: 1500, size: 0.24}
    size: 0.16
    spin: {mean: 0, vary: 700}
    color: 0.02
    draw: {style: polygon, sides: 5, aspect: 0.7, lit: true}
  clods:
    shape: {type: disc, radius: 0.7}
    position: [0, 0, 0.05]
    count: 8000
    life: 3
    speed: {mean: 13, vary: 10}
    spread: 48
    gravity: [0, 0, -9.81]
    drag: {mean: 0.8, vary: 0.6}
    bounce: {restitution: 0.25, friction: 0.6}
    size: {mean: 0.035, vary: 0.03, vary_ratio: 0.9}
    angle: {mean: 0, vary: 180}
    color: {mean: [0.07, 0.052, 0.036], vary_ratio: 0.6}
    draw: {style: polygon, sides: 5, aspect: 0.7, lit: true}
  dust:
    shape: {type: ring, radius: 0.8, thickness: 0.3}
    position: [0, 0, 0.25]
    count: 260
    life: {mean: 3, vary: 0.8}
    spherical_velocity: {over_life: {0: 14, 0.05: 5, 0.2: 1.4, 1: 0.3}, vary_ratio: 0.6}
    velocity: {mean: [0, 0, 0.2], vary: [0, 0, 0.2]}
    size: {over_life: {0: 0.4, 0.1: 1.1, 1: 2.4}, vary_ratio: 0.7}
    angle: {mean: 0, vary: 180}
    spin: {mean: 0, vary: 30}
    color: {over_life: {0: [0.3, 0.24, 0.17, 0.4], 0.2: [0.26, 0.21, 0.15, 0.14], 1: [0.3, 0.25, 0.2, 0]}}
    draw: {sprite: puff, lit: true, shadows: true}
  sparks:
    parent: {fire: flame}
    rate: {over_time: {0: 2500, 0.4: 500, 1.5: 0}}
    life: {mean: 0.9, vary: 0.7}
    inherit: 1
    speed: {mean: 6, vary: 5}
    spread: 180
    gravity: [0, 0, -6]
    follow_fire: 1.5
    size: {mean: 0.018, vary: 0.013}
    color: {over_life: {0: "#ffc060", 1: "#ff300000"}}
    draw: {style: streak, length: 0.025}
solids:
  ground: {shape: {type: plane}, color: [0.06, 0.05, 0.038], mottle: 0.55, mottle_size: 0.3}
lights:
  sun: {type: sun, direction: [0.8, 0.25, -0.5], color: [1, 0.9, 0.8], intensity: 4}
camera: {position: [5, -22.5, 2], look_at: [0, 0, 4.7], fov: 30}
render: {background: "#3b485b", ambient: [0.1, 0.125, 0.17], bloom: 0.04, photons: {strength: 5}}
