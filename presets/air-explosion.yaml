# A shell that bursts in the air: flash, fireball, burning fragments and smoke
duration: 3
particles:
  flash:
    count: 1
    life: 0.15
    size: {over_life: {0: 14, 0.3: 20, 1: 14}}
    color: {over_life: {0: "#fff0d0", 1: "#ffb06000"}}
    brightness: {over_life: {0: 5, 0.5: 1, 1: 0}}
    draw: {blend: add}
  # Unseen lobes fly out and shed puffs, which gives the fireball its lumps.
  lobes:
    count: 46
    life: 0.45
    speed: {mean: 32, vary: 20}
    spread: 180
    drag: 7
    size: 0
  smoke: &smoke
    parent: {system: lobes, at: trail}
    shape: {type: sphere, radius: 0.7}
    rate: {over_life: {0: 260, 0.4: 70, 1: 0}}
    life: {mean: 3.6, vary: 0.8}
    inherit: 0.3
    speed: {mean: 3, vary: 2}
    direction: outward
    drag: 3
    gravity: [0, 0, 2.5]
    wind: [1.5, 0, 0]
    forces: [{type: random, strength: 3, size: 3}]
    size: {over_life: {0: 1, 0.08: 2.2, 1: 4}, vary_ratio: 0.4}
    angle: {mean: 0, vary: 180}
    spin: {mean: 0, vary: 25}
    color: {over_life: {0: [0.05, 0.04, 0.035, 0], 0.04: [0.03, 0.024, 0.02, 0.6], 0.35: [0.1, 0.095, 0.09, 0.5], 1: [0.2, 0.19, 0.19, 0]}}
    draw: {sprite: puff, lit: true, shadows: true}
  fire:
    <<: *smoke
    life: {mean: 0.6, vary: 0.35}
    size: {over_life: {0: 1.2, 0.3: 2.4, 1: 2.6}, vary_ratio: 0.4}
    color: {over_life: {0: [1, 0.42, 0.08], 0.25: [1, 0.27, 0.03], 0.6: [1, 0.17, 0.012, 0.6], 1: [1, 0.12, 0.005, 0]}}
    brightness: {over_life: {0: 10, 0.25: 5, 0.6: 1.6, 1: 0.3}, vary_ratio: 0.7}
    draw: {sprite: puff}
  fragments:
    count: 22
    life: {mean: 1.7, vary: 0.8}
    speed: {mean: 32, vary: 14}
    spread: 180
    gravity: [0, 0, -9.81]
    drag: 1.7
    size: {over_life: {0: 0.2, 1: 0.06}}
    color: {over_life: {0: "#ffd080", 1: "#ff4000"}}
    brightness: 8
    draw: {style: streak, taper: 1}
  trails:
    <<: *smoke
    parent: {system: fragments, at: trail}
    shape: {type: point}
    rate: {over_life: {0: 300, 0.4: 110, 1: 50}}
    life: {mean: 1.6, vary: 0.6}
    inherit: 0.04
    speed: 1.3
    spread: 180
    size: {over_life: {0: 0.25, 0.2: 0.7, 1: 1.4}, vary_ratio: 0.4}
    color: {over_life: {0: [0.08, 0.07, 0.06, 0.5], 0.3: [0.16, 0.155, 0.15, 0.14], 1: [0.25, 0.25, 0.25, 0]}}
  sparks:
    count: 900
    life: {mean: 0.7, vary: 0.6}
    speed: {mean: 38, vary: 34}
    spread: 180
    gravity: [0, 0, -9.81]
    drag: 2.5
    size: {mean: 0.05, vary: 0.04}
    color: {over_life: {0: "#ffe0a0", 0.5: "#ff8020", 1: "#ff200000"}}
    brightness: 6
    draw: {style: streak, taper: 1}
lights:
  sun: {type: sun, direction: [0.75, 0.3, -0.55], color: [1, 0.9, 0.78], intensity: 5}
camera: {position: [0, -46, -6], look_at: [0, 0, 0], fov: 30}
render: {background: "#33465f", ambient: [0.14, 0.19, 0.28], bloom: 0.06, photons: {strength: 3}}
