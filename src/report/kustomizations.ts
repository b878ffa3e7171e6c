export { findKustomizations } from '../applications/kustomizations.js';
