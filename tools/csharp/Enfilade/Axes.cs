// Enfilade is right-handed, with +Z up and yaws in degrees counter-clockwise from +X.

#nullable enable
using System.Numerics;

namespace Enfilade
{
    /// <summary>Converts points, directions and yaws. It changes no lengths.</summary>
    public static class Axes
    {
        /// <summary>Left-handed, with +Y up.</summary>
        public static Vector3 ToUnity(Vector3 v) => new Vector3(v.X, v.Z, v.Y);
        public static Vector3 FromUnity(Vector3 v) => ToUnity(v);
        /// <summary>The degrees about +Y, for a model that faces +Z.</summary>
        public static float YawToUnity(float yaw) => 90 - yaw;

        /// <summary>Right-handed, with +Y up.</summary>
        public static Vector3 ToGodot(Vector3 v) => new Vector3(v.X, v.Z, -v.Y);
        public static Vector3 FromGodot(Vector3 v) => new Vector3(v.X, -v.Z, v.Y);
        /// <summary>The degrees about +Y, for a model that faces -Z.</summary>
        public static float YawToGodot(float yaw) => yaw - 90;

        /// <summary>Left-handed, with +Z up.</summary>
        public static Vector3 ToUnreal(Vector3 v) => new Vector3(v.X, -v.Y, v.Z);
        public static Vector3 FromUnreal(Vector3 v) => ToUnreal(v);
        /// <summary>The degrees about +Z, for a model that faces +X.</summary>
        public static float YawToUnreal(float yaw) => -yaw;
    }
}
