// The structs' defaults, and a few conveniences.

#nullable enable
using System;
using System.Numerics;
using System.Text;
using static Enfilade.Native;

namespace Enfilade
{
    /// <summary>Start each struct from one of these. One from <c>new</c> is all zeros, which are not its defaults.</summary>
    public static unsafe class Defaults
    {
        public static EnfiladeBody Body { get; } = Of<EnfiladeBody>(enfilade_body_init);
        public static EnfiladeLaunch Launch { get; } = Of<EnfiladeLaunch>(enfilade_launch_init);
        public static EnfiladeMunition Munition { get; } = Of<EnfiladeMunition>(enfilade_munition_init);
        public static EnfiladePlatform Platform { get; } = Of<EnfiladePlatform>(enfilade_platform_init);
        public static EnfiladeRumble Rumble { get; } = Of<EnfiladeRumble>(enfilade_rumble_init);
        public static EnfiladeSettings Settings { get; } = Of<EnfiladeSettings>(enfilade_settings_init);
        public static EnfiladeSolid Solid { get; } = Of<EnfiladeSolid>(enfilade_solid_init);
        public static EnfiladeSpeeds Speeds { get; } = Of<EnfiladeSpeeds>(enfilade_speeds_init);
        public static EnfiladeTrace Trace { get; } = Of<EnfiladeTrace>(enfilade_trace_init);
        public static EnfiladeTrigger Trigger { get; } = Of<EnfiladeTrigger>(enfilade_trigger_init);
        public static EnfiladeUnit Unit { get; } = Of<EnfiladeUnit>(enfilade_unit_init);
        public static EnfiladeVine Vine { get; } = Of<EnfiladeVine>(enfilade_vine_init);
        public static EnfiladeWeapon Weapon { get; } = Of<EnfiladeWeapon>(enfilade_weapon_init);

        delegate int Init<T>(T* value, nuint size) where T : unmanaged;

        static T Of<T>(Init<T> init) where T : unmanaged
        {
            T value;
            Check(init(&value, Size<T>()));
            return value;
        }
    }

    public partial struct EnfiladeTarget
    {
        public static EnfiladeTarget Point(Vector3 point) =>
            new EnfiladeTarget { kind = ENFILADE_KIND_POINT, point = point };
        public static EnfiladeTarget Unit(ulong id) => new EnfiladeTarget { kind = ENFILADE_KIND_UNIT, id = id };
        public static EnfiladeTarget Platform(ulong id) => new EnfiladeTarget { kind = ENFILADE_KIND_PLATFORM, id = id };
        public static EnfiladeTarget Missile(ulong id) => new EnfiladeTarget { kind = ENFILADE_KIND_MISSILE, id = id };
    }

    public unsafe partial struct EnfiladeUnitStatus
    {
        /// <summary>The name of the order that a pawn is carrying out, or "".</summary>
        public string OrderName
        {
            get
            {
                fixed (byte* name = order_)
                {
                    var bytes = new ReadOnlySpan<byte>(name, 32);
                    int end = bytes.IndexOf((byte)0);
                    return Encoding.UTF8.GetString(end < 0 ? bytes : bytes.Slice(0, end));
                }
            }
        }
    }
}
