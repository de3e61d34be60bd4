// Ownership of native objects.

#nullable enable
using System;
using System.Threading;

namespace Enfilade
{
    /// <summary>Owns a native object. Calls on it take turns, so no thread can race or free another's.</summary>
    public abstract unsafe class Owner<T> : IDisposable where T : unmanaged
    {
        readonly object gate = new object();
        T* pointer;

        private protected Owner(T* pointer) => this.pointer = pointer;

        ~Owner() => Free(pointer);

        private protected abstract void Free(T* pointer);

        public void Dispose()
        {
            lock (gate)
            {
                Free(pointer);
                pointer = null;
            }
            GC.SuppressFinalize(this);
        }

        internal Lease Borrow() => new Lease(this);

        /// <summary>Holds the lock for one call, and keeps the finaliser away.</summary>
        internal readonly ref struct Lease
        {
            readonly Owner<T> owner;

            public Lease(Owner<T> owner)
            {
                this.owner = owner;
                Monitor.Enter(owner.gate);
                if (owner.pointer != null) return;
                Monitor.Exit(owner.gate);
                throw new ObjectDisposedException(owner.GetType().Name);
            }

            public static implicit operator T*(Lease lease) => lease.owner.pointer;

            public void Dispose() => Monitor.Exit(owner.gate);
        }
    }
}
