# A downpour under a street lamp, splashing where it lands
duration: 3
warm_up: 1
particles:
  rain:
    shape: {type: rectangle, size: [11, 9]}
    position: [-0.6, 2.9, 4.5]
    rate: 22000
    life: 1
    speed: {mean: 8, vary: 1.5}
    direction: [0.13, 0, -1]
    spread: 1.5
    size: {mean: 0.0018, vary: 0.0013}
    color: [0.9, 0.95, 1]
    brightness: 1.5
    die_when: [hit]
    draw: {style: streak, length: 0.024, taper: 0.8, lit: true}
  splashes:
    parent: {system: rain, at: hit}
    count: {mean: 9, vary: 4}
    life: {mean: 0.2, vary: 0.08}
    speed: {mean: 0.9, vary: 0.55}
    direction: outward
    spread: 65
    gravity: [0, 0, -9.81]
    size: {mean: 0.0026, vary: 0.0016}
    color: {over_life: {0: [0.9, 0.95, 1], 1: [0.9, 0.95, 1, 0.3]}}
    brightness: 3
    draw: {style: streak, length: 0.012, lit: true}
solids:
  street: {shape: {type: plane}, color: [0.06, 0.065, 0.075], mottle: 0.7, mottle_size: 0.05}
  post: {shape: {type: cylinder, radius: 0.045, height: 3}, position: [1.3, 2, 1.5], color: 0.03}
  arm: {shape: {type: cylinder, radius: 0.025, height: 0.9}, position: [0.87, 2, 3], rotation: [0, 90, 0], color: 0.03}
  shade: {shape: {type: cone, radius: 0.2, height: 0.16}, position: [0.45, 2, 2.91], color: 0.25}
  seat: {shape: {type: box, size: [1.5, 0.45, 0.05]}, position: [-0.4, 1.3, 0.45], color: [0.07, 0.04, 0.025], mottle: 0.6, mottle_size: 0.03}
  left-leg: &leg {shape: {type: box, size: [0.06, 0.38, 0.44]}, position: [-1, 1.3, 0.22], color: 0.04}
  right-leg: {<<: *leg, position: [0.2, 1.3, 0.22]}
lights:
  lamp: {type: point, position: [0.45, 2, 2.6], radius: 0.3, color: [1, 0.78, 0.5], intensity: 26}
camera: {position: [-0.9, -3.3, 0.9], look_at: [0, 2, 1.3], fov: 40}
render: {background: "#0a0e16", ambient: [0.04, 0.06, 0.1], bloom: 0.1}
