#include "compiler/src/input/other_words.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "compiler/src/input/names.hpp"

namespace mote::compiler {
namespace {

constexpr WordKind kElement = WordKind::Element;
constexpr WordKind kAttribute = WordKind::Attribute;
constexpr WordKind kKeyword = WordKind::Keyword;
constexpr WordKind kFunction = WordKind::Function;
constexpr WordKind kName = WordKind::Name;

// clang-format off
constexpr auto kOtherWords = std::to_array<OtherWords>({
  {kElement, "ParticleSystem Particles System ParticleEmitter GPUParticles3D GPUParticles2D CPUParticles3D CPUParticles2D Node EffectNode",
   "Emitter"},
  {kElement, "Emission EmissionRate Emitting Rate RateOverTime SpawnRate Generation", "Spawn", R"(<Spawn rate="20"/>)"},
  {kElement, "RateOverDistance SpawnPerUnit", "Spawn", R"(<Spawn rate="20" per="meter"/>)"},
  {kElement, "Bursts SpawnBurst SpawnBurstInstantaneous OneShot Explosiveness Amount",
   "Burst", R"(<Burst count="20"/>)"},
  {kElement, "Lifetime Life LifeSpan StartLifetime InitLife InitLifetime InitialLifetime TimeToLive TTL Kill",
   "KillAge", R"(<KillAge age="1 .. 2"/>)"},
  {kElement, "Gravity GravityForce GravityModifier Force ForceOverLifetime ConstantForce Acceleration AccelerationForce ConstAcceleration LinearForce",
   "ForceField", R"(<ForceField force="0 -9.8 0"/>)"},
  {kElement, "Damping Dampen Friction AirResistance LinearDrag", "Drag", R"(<Drag amount="1"/>)"},
  {kElement, "Wind WindForce WindZone", "Drag", R"(<Drag amount="1" wind="wind"/>)"},
  {kElement, "ExternalForces", "ForceWorld"},
  {kElement, "Noise CurlNoise CurlNoiseForce NoiseForce Jitter", "Turbulence", R"(<Turbulence magnitude="2"/>)"},
  {kElement, "Attractor Attraction AttractiveForce PointAttractor PointAttractionForce PointForce RadialAccel RadialAcceleration",
   "AttractPoint", R"(<AttractPoint point="0 1 0" magnitude="5"/>)"},
  {kElement, "Orbit OrbitVelocity Swirl VortexForce VortexVelocity TangentialAccel TangentialAcceleration",
   "Vortex", R"(<Vortex magnitude="5"/>)"},
  {kElement, "LimitVelocity LimitVelocityOverLifetime MaxSpeed SpeedLimit", "LimitSpeed", R"(<LimitSpeed speed="5"/>)"},
  {kElement, "Velocity Speed StartSpeed StartVelocity InitSpeed InitialVelocity AddVelocity AddVelocityInCone Direction Spread",
   "InitVelocity", R"(<InitVelocity speed="2" spread="30"/>)"},
  {kElement, "InheritVelocity", "InitVelocity", R"(<InitVelocity inherit="1"/>)"},
  {kElement, "VelocityOverLifetime VelocityOverLife", "Set", R"(<Set name="velocity" value="0: 0 2 0; 1: 0 0 0"/>)"},
  {kElement, "Size Scale StartSize InitScale InitialSize SpriteSize", "InitSize", R"(<InitSize size="0.2"/>)"},
  {kElement, "Color Colour StartColor InitialColor Modulate", "InitColor", R"(<InitColor color="#ff8000"/>)"},
  {kElement, "Rotation Angle StartRotation InitialRotation RotationOverLifetime RotationRate SpriteRotationRate AngularVelocity Spin",
   "InitRotation", R"(<InitRotation rotation="0 .. 360" spin="90"/>)"},
  {kElement, "Position Location InitPosition InitialLocation", "Init", R"(<Init name="position" value="0 1 0"/>)"},
  {kElement, "SizeOverLifetime SizeOverLife SizeByLife SizeCurve ScaleCurve ScaleOverLife ScaleSpriteSize Scaling",
   "SizeAge", R"(<SizeAge size="0: 1; 1: 3"/>)"},
  {kElement, "ColorOverLifetime ColorOverLife ColorRamp ColorCurve ScaleColor Gradient",
   "ColorAge", R"(<ColorAge color="0: #ffff00; 1: #ff000000"/>)"},
  {kElement, "Alpha Opacity Fade FadeIn FadeOut AlphaOverLifetime AlphaOverLife AlphaCurve",
   "AlphaAge", R"(<AlphaAge alpha="0: 1; 1: 0"/>)"},
  {kElement, "Sphere SphereLocation EmissionSphere ShapeLocation EmissionShape",
   "InitSphere", R"(<InitSphere radius="1"/>)"},
  {kElement, "Box Cube InitBox InitCube BoxLocation EmissionBox", "InitOBB", R"(<InitOBB size="1 1 1"/>)"},
  {kElement, "Circle Disc InitCircle InitRing RingLocation", "InitDisc", R"(<InitDisc radius="1"/>)"},
  {kElement, "Cone ConeLocation", "InitCone", R"(<InitCone angle="25" height="1"/>)"},
  {kElement, "Edge Line InitEdge", "InitLine", R"(<InitLine from="-1 0 0" to="1 0 0"/>)"},
  {kElement, "Collision Collide Collider Bounce", "CollideWorld", R"(<CollideWorld bounce="0.5"/>)"},
  {kElement, "Floor Ground Plane CollideFloor CollideGround", "CollidePlane", R"(<CollidePlane bounce="0.5"/>)"},
  {kElement, "KillParticles KillVolume KillBox KillHeight KillParticlesInVolume",
   "KillIf", R"(<KillIf test="position.y < 0"/>)"},
  {kElement, "SubEmitter SubEmitters Child Children GenerateDeathEvent GenerateLocationEvent",
   "Emit", R"(<Emit on="death" emitter="child" count="8"/>)"},
  {kElement, "Renderer Render SpriteRenderer Material Quad DrawPass",
   "Billboard", R"(<Billboard texture="builtin:spark" blend="additive"/>)"},
  {kElement, "TextureSheetAnimation SubUV SubUVAnimation Flipbook SpriteSheet",
   "Billboard", R"(<Billboard tiles="4 4"/>)"},
  {kElement, "StretchedBillboard Stretch Stretched", "Streak"},
  {kElement, "Trails TrailRenderer", "Trail"},
  {kElement, "RibbonRenderer Track", "Ribbon"},
  {kElement, "LineRenderer BeamEmitter Laser Lightning", "Beam"},
  {kElement, "Model MeshRenderer", "Mesh", R"(<Mesh mesh="builtin:cube"/>)"},
  {kElement, "Lights PointLight OmniLight LightRenderer", "Light"},
  {kElement, "Shader Fragment FragmentShader PixelShader", "Pixel"},
  {kElement, "Parameter UserParameter Property Uniform DynamicInput", "Param"},
  {kElement, "Var Variable Const Constant Define", "Let"},
  {kElement, "CustomData", "Attribute"},
  {kElement, "Import", "Include"},
  {kElement, "Socket Bone Locator", "AttachPoint"},
  {kElement, "VectorField", "Field"},

  {kAttribute, "maxParticles maxCount amount quota", "capacity"},
  {kAttribute, "simulationSpace localSpace localCoords", "space"},
  {kAttribute, "looping loops oneShot", "loop"},
  {kAttribute, "preprocess warmup warmupTime", "prewarm"},
  {kAttribute, "length lifetime life time", "duration"},
  {kAttribute, "lifetime life lifespan time seconds duration ttl value", "age"},
  {kAttribute, "rateOverTime spawnRate emissionRate perSecond amount count", "rate"},
  {kAttribute, "amount number particles spawnCount", "count"},
  {kAttribute, "delay startDelay spawnDelay", "start"},
  {kAttribute, "delay startDelay start", "time"},
  {kAttribute, "cycleCount loops repeat", "cycles"},
  {kAttribute, "gravity acceleration direction vector value", "force"},
  {kAttribute, "drag damping coefficient strength value", "amount"},
  {kAttribute, "strength force amount amplitude intensity power", "magnitude"},
  {kAttribute, "scrollSpeed", "speed"},
  {kAttribute, "startSpeed initialVelocity magnitude", "speed"},
  {kAttribute, "angle cone coneAngle", "spread"},
  {kAttribute, "position offset origin pos", "center"},
  {kAttribute, "position center origin target pos", "point"},
  {kAttribute, "extents boxSize dimensions scale startSize value", "size"},
  {kAttribute, "startColor tint modulate albedo gradient ramp value", "color"},
  {kAttribute, "opacity value", "alpha"},
  {kAttribute, "angle startRotation", "rotation"},
  {kAttribute, "angularVelocity rotationRate rotationSpeed speed", "spin"},
  {kAttribute, "restitution bounciness elasticity", "bounce"},
  {kAttribute, "dampen damping", "friction"},
  {kAttribute, "image sprite material mainTex tex file src", "texture"},
  {kAttribute, "model file src", "mesh"},
  {kAttribute, "blendMode blending alphaBlend mode", "blend"},
  {kAttribute, "sortMode sorting drawOrder", "order"},
  {kAttribute, "sortingOrder orderInLayer renderPriority zIndex", "layer"},
  {kAttribute, "castShadow castShadows", "shadow"},
  {kAttribute, "lighting shaded unshaded unlit", "lit"},
  {kAttribute, "softParticles depthFade proximityFade", "softness"},
  {kAttribute, "subImageSize columns rows hFrames vFrames tilesX tilesY grid", "tiles"},
  {kAttribute, "frameRate", "fps"},
  {kAttribute, "frameBlending flipbookBlending subUVBlending", "crossFade"},
  {kAttribute, "zWrite", "depthWrite"},
  {kAttribute, "zTest", "depthTest"},
  {kAttribute, "doubleSided cull culling", "twoSided"},
  {kAttribute, "lengthScale speedScale velocityScale", "stretch"},
  {kAttribute, "thickness size", "width"},
  {kAttribute, "range", "radius"},
  {kAttribute, "energy brightness", "intensity"},
  {kAttribute, "when event trigger", "on"},
  {kAttribute, "default", "value"},
  {kAttribute, "path src href", "file"},

  {kKeyword, "add addition plus lighter linearDodge", "additive"},
  {kKeyword, "mix blend alphaBlend alphaBlended translucent transparent fade", "alpha"},
  {kKeyword, "premultiply premult premul premultAlpha premultipliedAlpha alphaComposite", "premultiplied"},
  {kKeyword, "sub subtract", "negative"},
  {kKeyword, "mul mult modulate multiplication", "multiply"},
  {kKeyword, "none off solid masked cutout alphaTest alphaScissor", "opaque"},
  {kKeyword, "distortion refraction refract", "distort"},
  {kKeyword, "global worldSpace", "world"},
  {kKeyword, "self object localSpace", "local"},
  {kKeyword, "distance byDistance viewDepth backToFront", "depth"},
  {kKeyword, "youngestInFront index", "oldestFirst"},
  {kKeyword, "oldestInFront", "newestFirst"},
  {kKeyword, "distance unit", "meter"},
  {kKeyword, "time", "second"},
  {kKeyword, "spawn start born", "birth"},
  {kKeyword, "update constant always", "alive"},
  {kKeyword, "die dead end atEnd kill", "death"},
  {kKeyword, "collision hit atCollision", "collide"},
  {kKeyword, "constant fixed nearest", "step"},
  {kKeyword, "cubic bezier spline ease easeInOut auto", "smooth"},
  {kKeyword, "point", "nearest"},
  {kKeyword, "bilinear trilinear", "linear"},
  {kKeyword, "wrap tile", "repeat"},
  {kKeyword, "clampToEdge", "clamp"},
  {kKeyword, "mirroredRepeat", "mirror"},
  {kKeyword, "linear raw nonColor", "data"},
  {kKeyword, "int number scalar double half", "float"},
  {kKeyword, "float2 vector2", "vec2"},
  {kKeyword, "float3 vector3 vector", "vec3"},
  {kKeyword, "float4 vector4", "vec4"},
  {kKeyword, "boolean", "bool"},
  {kKeyword, "builtin:box", "builtin:cube"},
  {kKeyword, "builtin:quad", "builtin:plane"},
  {kKeyword, "builtin:ball", "builtin:sphere"},
  {kKeyword, "builtin:mannequin builtin:human builtin:character", "builtin:figure"},
  {kKeyword, "builtin:default builtin:circle builtin:dot builtin:particle", "builtin:soft"},
  {kKeyword, "builtin:white builtin:quad", "builtin:square"},

  {kFunction, "lerp lerpf lerpUnclamped", "mix"},
  {kFunction, "frac", "fract"},
  {kFunction, "fmod fposmod repeat", "mod"},
  {kFunction, "rsqrt", "inversesqrt"},
  {kFunction, "mad", "fma"},
  {kFunction, "clamp01", "saturate"},
  {kFunction, "power", "pow"},
  {kFunction, "ln", "log"},
  {kFunction, "magnitude len", "length"},
  {kFunction, "normalized", "normalize"},
  {kFunction, "deg2rad degToRad", "radians"},
  {kFunction, "rad2deg radToDeg", "degrees"},
  {kFunction, "float2 half2 vector2", "vec2"},
  {kFunction, "float3 half3 vector3 vector rgb", "vec3"},
  {kFunction, "float4 half4 vector4 rgba color", "vec4"},
  {kFunction, "random randf randRange randfRange randomRange range", "rand"},
  {kFunction, "perlin perlinNoise simplex snoise cnoise noise1 noise2 noise3", "noise"},
  {kFunction, "hsv2rgb hsvToRgb fromHsv hsva hsb", "hsv"},
  {kFunction, "texture texture2D tex2D sample textureSample", "", "texel(uv)"},
  {kFunction, "inverseLerp invLerp unlerp", "", "(x - a) / (b - a)"},
  {kFunction, "remap mapRange", "", "mix(c, d, (x - a) / (b - a))"},
  {kFunction, "oneMinus", "", "1 - x"},
  {kFunction, "rcp", "", "1 / x"},
  {kFunction, "log10", "", "log(x) / log(10)"},
  {kFunction, "pingPong", "", "1 - abs(mod(x, 2) - 1)"},
  {kFunction, "if select", "", "x > 0 ? a : b"},
  {kFunction, "fresnel", "", "pow(1 - facing, 3)"},

  {kName, "lifetime startLifetime lifespan", "life"},
  {kName, "normalizedAge relativeTime lifeFraction agePercent progress", "t"},
  {kName, "particleAge", "age"},
  {kName, "deltaTime delta", "dt"},
  {kName, "iTime elapsed gameTime seconds", "time"},
  {kName, "pos location", "position"},
  {kName, "vel", "velocity"},
  {kName, "scale spriteSize startSize", "size"},
  {kName, "colour tint modulate albedo baseColor startColor gl_FragColor", "color"},
  {kName, "angle spriteRotation", "rotation"},
  {kName, "angularVelocity rotationRate", "spin"},
  {kName, "index number particleId uniqueId instanceId", "id"},
  {kName, "texCoord texCoord0 uv0", "uv"},
  {kName, "normal worldNormal", "surfaceNormal"},
  {kName, "worldPos worldPosition", "surfacePosition"},
  {kName, "cameraPosition cameraPos", "eyePosition"},
  {kName, "cameraDistance", "viewDistance"},
  {kName, "screenPos screenPosition fragCoord gl_FragCoord", "screenUv"},
  {kName, "frontFacing gl_FrontFacing vFace", "frontFace"},
  {kName, "m_pi", "pi"},
  {kName, "yes on", "true"},
  {kName, "no off", "false"},
  {kName, "alpha opacity", "color", "color.a"},
  {kName, "speed", "velocity", "length(velocity)"},
  {kName, "remainingLifetime", "life", "life - age"},
  {kName, "tau twoPi", "", "2 * pi"},
  {kName, "random", "", "rand(0, 1)"},
  {kName, "gravity", "", "vec3(0, -9.8, 0)"},
  {kName, "white", "", "#ffffff"},
  {kName, "black", "", "#000000"},
  {kName, "red", "", "#ff0000"},
  {kName, "green", "", "#00ff00"},
  {kName, "blue", "", "#0000ff"},
  {kName, "yellow", "", "#ffff00"},
  {kName, "orange", "", "#ff8000"},
});
// clang-format on

// Unity's and Unreal's parts are also known as in NoiseModule.
std::string plain_word(std::string_view word) {
  std::string plain = lower_case(word);
  std::erase(plain, '_');
  constexpr std::string_view kSuffix = "module";
  if (plain.ends_with(kSuffix)) plain.resize(plain.size() - kSuffix.size());
  return plain;
}

// The first row for `word` that passes `fits`, or null.
template <class Fits>
const OtherWords* find_row(WordKind kind, std::string_view word, Fits fits) {
  const std::string plain = plain_word(word);
  for (const OtherWords& row : kOtherWords) {
    if (row.kind != kind) continue;
    const auto is_it = [&](std::string_view other) { return plain_word(other) == plain; };
    if (std::ranges::any_of(split(row.others, ' '), is_it) && fits(row)) return &row;
  }
  return nullptr;
}

}  // namespace

std::span<const OtherWords> other_words() { return kOtherWords; }

std::string suggestion(WordKind kind, std::string_view word,
                       const std::vector<std::string_view>& candidates) {
  const auto can_stand = [&](const OtherWords& row) {
    const auto is_own = [&](std::string_view each) { return same_name(each, row.own); };
    return row.own.empty() || kind == kElement || std::ranges::any_of(candidates, is_own);
  };
  if (const OtherWords* row = find_row(kind, word, can_stand)) {
    if (row->example.empty()) return fmt::format("; did you mean '{}'?", row->own);
    if (kind != kElement) return fmt::format("; write {}", row->example);
    return fmt::format("; did you mean '{}', as in {}?", row->own, row->example);
  }
  std::string nearest = did_you_mean(word, candidates);
  if (!nearest.empty() || (kind != kAttribute && kind != kKeyword)) return nearest;
  // Much that is a setting elsewhere is an op here.
  const auto has_example = [](const OtherWords& row) { return !row.example.empty(); };
  const OtherWords* op = kind == kAttribute ? find_row(kElement, word, has_example) : nullptr;
  if (op == nullptr) return nearest_or_all(word, candidates);
  return fmt::format("; for that an Emitter holds {}. Here the choices are {}", op->example,
                     fmt::join(candidates, ", "));
}

}  // namespace mote::compiler
