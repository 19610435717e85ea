# A floodlit fountain with a tall jet and a crown of arcs
duration: 3
warm_up: 3
particles:
  jet: &water
    shape: {type: disc, radius: 0.03}
    position: [0, 0, 0.45]
    rate: 50000
    life: 2.2
    speed:
      over_time: {0: 7.6, 0.13: 8.1, 0.3: 7.5, 0.41: 7.9, 0.62: 7.4, 0.8: 8.2, 0.95: 7.6}
      loop: true
      vary_ratio: 0.035
    spread: 3.2
    gravity: [0, 0, -9.81]
    drag: {mean: 0.2, vary: 0.15}
    forces: [{type: random, strength: 1.6, size: 0.25}]
    max_step: 0.05
    die_when: [hit]
    size: {mean: 0.0035, vary: 0.003}
    color: [0.8, 0.9, 1, 0.45]
    draw: {style: streak, length: 0.014, blend: alpha, lit: true, shadows: true}
  arcs:
    <<: *water
    shape: {type: ring, radius: 0.25, thickness: 0}
    spacing: regular
    sites: 14
    position: [0, 0, 0.3]
    rate: 60000
    speed: {mean: 5.2, vary: 0.15}
    spread: 0.8
    spherical_velocity: 1.75
    forces: [{type: random, strength: 1.6, size: 0.12, pace: 2}]
  splashes: &splashes
    parent: {system: jet, at: hit}
    count: 1
    life: {mean: 0.3, vary: 0.15}
    speed: {mean: 1.1, vary: 0.9}
    spread: 60
    gravity: [0, 0, -9.81]
    size: {mean: 0.004, vary: 0.003}
    color: {over_life: {0: [0.8, 0.9, 1, 0.45], 1: [0.85, 0.93, 1, 0]}}
    draw: {style: streak, length: 0.014, blend: alpha, lit: true}
  more-splashes: {<<: *splashes, parent: {system: arcs, at: hit}}
solids:
  square: {shape: {type: plane}, color: 0.015, mottle: 0.6, mottle_size: 0.15}
  water: {shape: {type: cylinder, radius: 2.5, height: 0.3}, color: [0.006, 0.02, 0.03], mottle: 0.5, mottle_size: 0.06}
  rim: {shape: {type: torus, radius: 2.55, thickness: 0.3}, position: [0, 0, 0.13], color: [0.16, 0.15, 0.13], mottle: 0.3, mottle_size: 0.05}
  nozzle: {shape: {type: cone, radius: 0.2, height: 0.3}, position: [0, 0, 0.28], color: 0.08}
lights:
  flood: {type: point, position: [-0.8, -1.3, 0.5], radius: 1.2, color: [1, 0.72, 0.4], intensity: 24}
  moon: {type: sun, direction: [-0.6, 0.5, -0.5], color: [0.5, 0.7, 1], intensity: 2.5}
camera: {position: [0, -9.6, 2.6], look_at: [0, 0, 1.6], fov: 30}
render: {background: "#070b14", ambient: [0.03, 0.05, 0.09], bloom: 0.06}
