# A river that pours over a ledge, breaks on rocks, and raises mist
duration: 3
warm_up: 4
particles:
  # Unseen gouts of water. Each sheds drops, so that the fall is ropy rather than even.
  gouts:
    shape: {type: box, size: [3, 0.1, 0.1]}
    position: [0, 1.45, 6.02]
    rate: 900
    life: 1.5
    speed: {mean: 1.6, vary: 0.5}
    direction: [0, -1, 0]
    spread: 5
    gravity: [0, 0, -9.81]
    drag: {mean: 0.2, vary: 0.15}
    die_when: [hit]
    size: 0
  water: &water
    parent: {system: gouts, at: trail}
    shape: {type: sphere, radius: 0.1}
    spacing: gaussian
    rate: {over_life: {0: 90, 0.6: 420, 1: 200}}
    life: {mean: 0.45, vary: 0.35}
    inherit: {mean: 0.88, vary: 0.12}
    speed: {mean: 0.25, vary: 0.25}
    spread: 180
    gravity: [0, 0, -9.81]
    drag: {mean: 0.6, vary: 0.5}
    die_when: [hit]
    max_step: 0.05
    size: {mean: 0.008, vary: 0.006}
    color: {over_life: {0: [0.75, 0.88, 0.95, 0.55], 1: [0.95, 0.97, 1, 0]}}
    draw: {style: streak, length: 0.03, blend: alpha, lit: true, shadows: true}
  sheet:
    <<: *water
    parent:
    shape: {type: box, size: [3, 0.05, 0.06]}
    spacing: random
    position: [0, 1.5, 6]
    rate: 70000
    life: {mean: 0.7, vary: 0.4}
    speed: {mean: 1.7, vary: 0.25}
    direction: [0, -1, 0]
    spread: 4
    forces: [{type: random, strength: 1.5, size: 0.2}]
    color: {over_life: {0: [0.35, 0.55, 0.6, 0.5], 0.5: [0.7, 0.85, 0.9, 0.4], 1: [0.9, 0.95, 1, 0]}}
  spray:
    parent: {system: gouts, at: hit}
    count: 100
    life: {mean: 0.55, vary: 0.35}
    speed: {mean: 2, vary: 1.9}
    direction: outward
    spread: 70
    gravity: [0, 0, -9.81]
    drag: 1
    size: {mean: 0.007, vary: 0.005}
    color: {over_life: {0: [0.95, 0.97, 1, 0.8], 1: [0.95, 0.97, 1, 0]}}
    draw: {style: streak, length: 0.02, blend: alpha, lit: true}
  mist:
    shape: {type: box, size: [3.4, 1.2, 0.3]}
    position: [0, -0.3, 0.3]
    rate: 70
    life: {mean: 3, vary: 1}
    speed: {mean: 1.6, vary: 1.1}
    direction: [0, -0.4, 0.6]
    spread: 85
    drag: 1
    wind: [0.1, 0, 0.2]
    size: {over_life: {0: 0.9, 1: 3}, vary_ratio: 0.3}
    angle: {mean: 0, vary: 180}
    spin: {mean: 0, vary: 25}
    color: {over_life: {0: [0.9, 0.95, 1, 0], 0.1: [0.9, 0.95, 1, 0.1], 0.4: [0.9, 0.95, 1, 0.03], 1: [0.9, 0.95, 1, 0]}}
    draw: {sprite: puff, lit: true}
solids:
  pool: {shape: {type: plane}, color: [0.012, 0.032, 0.038], mottle: 0.6, mottle_size: 0.3}
  ledge: &rock {shape: {type: box, size: [5, 5, 6]}, position: [0, 4, 3], color: [0.02, 0.021, 0.018], mottle: 0.8, mottle_size: 0.35}
  left-cliff: {<<: *rock, shape: {type: sphere, radius: 4}, position: [-5.1, 3.4, 4], scale: [1.1, 0.9, 2.2]}
  right-cliff: {<<: *rock, shape: {type: sphere, radius: 4}, position: [5.4, 3.6, 4], scale: [1.1, 0.9, 2.2]}
  spur: {<<: *rock, shape: {type: sphere, radius: 0.9}, position: [1.1, 0.6, 0.7], scale: [1.1, 1.4, 2.2]}
  boulder: {<<: *rock, shape: {type: sphere, radius: 0.8}, position: [-2.4, -1.2, 0], scale: [1.3, 1, 0.9]}
  gorge: {<<: *rock, shape: {type: box, size: [60, 2, 30]}, position: [0, 9, 0]}
lights:
  sun: {type: sun, direction: [0.45, 0.6, -0.65], color: [1, 0.95, 0.85], intensity: 5}
camera: {position: [-1.6, -11.5, 2], look_at: [0, 0, 3.05], fov: 35}
render: {background: "#7f9fbf", ambient: [0.3, 0.37, 0.45]}
