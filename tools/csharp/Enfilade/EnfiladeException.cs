// Failed calls as exceptions.

#nullable enable
using System;

namespace Enfilade
{
    /// <summary>A call was refused, and changed nothing.</summary>
    public sealed class EnfiladeException : Exception
    {
        /// <summary>An <c>ENFILADE_ERROR_</c>.</summary>
        public int Status { get; }

        internal EnfiladeException(int status, string message) : base(message) => Status = status;
    }
}
