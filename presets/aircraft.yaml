# A jet is hit by a missile, explodes, and falls burning with a trail of smoke
duration: 5
solids:
  jet:
    shape: {type: sphere, radius: 0.85}
    scale: [9, 1.1, 1]
    position:
      over_time: {-1: [-120, 0, 0], 0: [-60, 0, 0], 1: [0, 0, 0], 2: [50, 0, -3], 3: [90, 0, -15], 4: [123, 0, -35], 5: [150, 0, -62], 6: [172, 0, -96]}
      smooth: true
    rotation:
      over_time: {0: [20, 0, 0], 0.9: [28, 0, 0], 1.1: [32, 1, 0], 2: [70, 12, -6], 3: [170, 26, -4], 4: [320, 40, 4], 5: [490, 52, 0]}
      smooth: true
    color: &paint {over_time: {1: [0.17, 0.19, 0.22], 1.4: [0.07, 0.075, 0.08]}}
  canopy: {attach_to: jet, shape: {type: sphere, radius: 0.5}, scale: [3.4, 1, 1.1], position: [3.6, 0, 0.55], color: 0.015}
  engine: {attach_to: jet, shape: {type: cylinder, radius: 0.66, height: 6}, rotation: [0, 90, 0], position: [-4.4, 0, 0], color: *paint}
  nozzle: {attach_to: jet, shape: {type: cylinder, radius: 0.56, height: 0.9}, rotation: [0, 90, 0], position: [-7.7, 0, 0], color: 0.03}
  wing: &wing
    attach_to: jet
    shape: &delta
      type: mesh
      vertices: [[3, 0, 0], [-2, 5.6, 0], [-3.3, 5.6, 0], [-3.3, 0, 0], [-0.5, 0, 0.3], [-0.5, 0, -0.3]]
      triangles: [[0, 1, 4], [1, 2, 4], [2, 3, 4], [1, 0, 5], [2, 1, 5], [3, 2, 5], [0, 4, 5], [3, 5, 4]]
    color: *paint
  # At the hit, one wing shrinks to nothing and a loose one takes its place.
  other_wing: {<<: *wing, rotation: [180, 0, 0], scale: {over_time: {1: 1, 1.01: 0.001}}}
  loose_wing:
    shape: *delta
    position: {over_time: {1: [0, -1, 0], 1.5: [21, -9, -4], 2: [35, -14, -9], 3: [52, -19, -24], 5: [68, -23, -68]}, smooth: true}
    rotation: {over_time: {1: [210, 0, 0], 5: [900, 700, 0]}}
    scale: {over_time: {1: 0.001, 1.01: 1}}
    color: 0.04
  fin: {<<: *wing, position: [-5.6, 0, 0.4], rotation: [90, 0, 0], scale: 0.56}
  tail: &tail {<<: *wing, position: [-6.3, 0, 0], scale: 0.5}
  other_tail: {<<: *tail, rotation: [180, 0, 0]}
particles:
  missile:
    position: [-128, 40, -32]
    count: 1
    start: 0
    life: 1
    velocity: [126, -40, 32]
    size: 0.45
    color: "#ffd090"
    brightness: 14
    draw: {style: streak, length: 0.025, taper: 1}
  afterburner:
    attach_to: jet
    space: local
    shape: {type: sphere, radius: 0.25}
    position: [-8, 0, 0]
    warm_up: 0.2
    stop: 1
    rate: 1500
    life: {mean: 0.08, vary: 0.05}
    speed: 35
    direction: [-1, 0, 0]
    size: {over_life: {0: 0.8, 1: 0.2}}
    color: {over_life: {0: [1, 0.4, 0.12, 0.3], 1: [0.3, 0.3, 1, 0]}}
    draw: {blend: add}
  smoke: &smoke
    attach_to: jet
    shape: {type: sphere, radius: 0.5}
    position: [-0.5, -1.2, 0]
    start: 1.05
    rate: 1100
    life: {mean: 7, vary: 1}
    inherit: 0.55
    # The fire comes in gusts.
    speed: {over_time: {0: 2, 0.13: 7, 0.22: 2, 0.4: 5, 0.5: 1, 0.62: 8, 0.77: 2}, loop: true, vary_ratio: 0.4}
    direction: outward
    drag: 3
    gravity: [0, 0, 2]
    forces: [{type: random, strength: 7, size: 5}]
    size: {over_life: {0: 1.2, 0.06: 2.4, 1: 6}, vary_ratio: 0.4}
    angle: {mean: 0, vary: 180}
    spin: {mean: 0, vary: 25}
    color: &soot {over_life: {0: [0.03, 0.024, 0.02, 0], 0.02: [0.03, 0.024, 0.02, 0], 0.05: [0.03, 0.026, 0.024, 0.55], 0.35: [0.07, 0.068, 0.066, 0.4], 1: [0.16, 0.16, 0.16, 0]}}
    draw: {sprite: puff, lit: true, shadows: true}
  flames:
    <<: *smoke
    rate: 2600
    life: {mean: 0.42, vary: 0.36}
    size: {over_life: {0: 0.3, 0.35: 1.5, 1: 2}, vary_ratio: 0.6}
    color: &flame {over_life: {0: [1, 0.42, 0.08], 0.25: [1, 0.27, 0.03], 0.6: [1, 0.17, 0.012, 0.6], 1: [1, 0.12, 0.005, 0]}}
    brightness: &cooling {over_life: {0: 8, 0.25: 4, 0.6: 1.5, 1: 0.3}, vary_ratio: 0.7}
    draw: {sprite: puff}
  exhaust: &exhaust
    parent: {system: missile, at: trail}
    rate: 1500
    life: 2.5
    speed: 0.6
    spread: 180
    forces: [{type: random, strength: 1, size: 3}]
    size: {over_life: {0: 0.3, 0.2: 0.9, 1: 1.6}, vary_ratio: 0.4}
    angle: {mean: 0, vary: 180}
    color: {over_life: {0: [0.8, 0.8, 0.8, 0.5], 0.3: [0.8, 0.8, 0.8, 0.12], 1: [0.8, 0.8, 0.8, 0]}}
    draw: {sprite: puff, lit: true}
  # Unseen lobes fly out of the blast and shed puffs, which gives the fireball its lumps.
  lobes: &burst
    attach_to: jet
    position: [-2, 0, 0]
    start: 1
    count: 44
    life: 0.45
    inherit: 0.9
    speed: {mean: 36, vary: 22}
    spread: 180
    drag: 5
    size: 0
  flash:
    <<: *burst
    count: 1
    life: 0.12
    speed: 0
    size: 18
    color: {over_life: {0: "#fff0d0", 1: "#ffb06000"}}
    brightness: {over_life: {0: 5, 0.5: 1, 1: 0}}
    draw: {blend: add}
  cloud: &cloud
    parent: {system: lobes, at: trail}
    shape: {type: sphere, radius: 0.9}
    rate: {over_life: {0: 220, 0.4: 80, 1: 0}}
    life: {mean: 7, vary: 1}
    inherit: 0.4
    speed: {mean: 3, vary: 2}
    direction: outward
    drag: 3
    gravity: [0, 0, 3]
    forces: [{type: random, strength: 4, size: 4}]
    size: {over_life: {0: 1.5, 0.05: 3, 1: 7}, vary_ratio: 0.4}
    angle: {mean: 0, vary: 180}
    spin: {mean: 0, vary: 25}
    color: *soot
    draw: {sprite: puff, lit: true, shadows: true}
  fireball:
    <<: *cloud
    life: {mean: 0.7, vary: 0.4}
    size: {over_life: {0: 1.6, 0.3: 3.2, 1: 3.4}, vary_ratio: 0.4}
    color: *flame
    brightness: *cooling
    draw: {sprite: puff}
  wreckage:
    <<: *burst
    count: 14
    life: {mean: 3, vary: 1}
    speed: {mean: 26, vary: 12}
    gravity: [0, 0, -9.81]
    drag: {mean: 0.9, vary: 0.4}
    size: {over_life: {0: 0.35, 1: 0.12}}
    color: {over_life: {0: "#ffd080", 1: "#ff4000"}}
    brightness: 8
    draw: {style: streak, taper: 1}
  trails:
    <<: *exhaust
    parent: {system: wreckage, at: trail}
    rate: {over_life: {0: 420, 0.4: 140, 1: 70}}
    speed: 0.4
    color: {over_life: {0: [0.05, 0.045, 0.04, 0.5], 0.3: [0.1, 0.1, 0.1, 0.14], 1: [0.2, 0.2, 0.2, 0]}}
  sparks:
    <<: *burst
    count: 700
    life: {mean: 0.7, vary: 0.6}
    speed: {mean: 40, vary: 36}
    drag: 2
    size: {mean: 0.06, vary: 0.05}
    color: {over_life: {0: "#ffe0a0", 0.5: "#ff8020", 1: "#ff200000"}}
    brightness: 6
    draw: {style: streak, taper: 1, length: 0.015}
lights:
  sun: {type: sun, direction: [-0.1, 0.6, -0.75], color: [1, 0.92, 0.8], intensity: 5}
camera:
  position: {over_time: {0: [-38, -42, -1], 1: [28, -52, -3], 2: [88, -58, -10], 3: [132, -58, -24], 4: [168, -56, -47], 5: [196, -54, -78]}, smooth: true}
  look_at: {over_time: {0: [-64, 0, -1], 1: [-2, 0, 0], 2: [38, 0, -2], 3: [78, 0, -10], 4: [112, 0, -27], 5: [140, 0, -52]}, smooth: true}
  fov: 30
render: {background: "#3f6190", horizon: "#8a9db5", ambient: [0.16, 0.22, 0.33], bloom: 0.06, photons: {strength: 3}}
